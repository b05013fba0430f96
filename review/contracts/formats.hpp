// The contract that sysfs advertises the same bits of a config word as the driver extracts.
#pragma once

#include "review/contracts/changes.hpp"

namespace pmu::review::inline symbolic {

/// `before` and `changes` are null where the file is judged alone.
std::vector<Finding> check_formats(Program* before, Program& after, const Changes* changes, bool for_patch);

}  // namespace pmu::review::inline symbolic
