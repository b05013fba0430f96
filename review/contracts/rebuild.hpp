// Which machine code a patch may change, so that only that is generated to see whether it builds.
#pragma once

#include "review/execute/program.hpp"

namespace pmu::review::inline symbolic {

/// The changed functions and all that may inline them, given by those that no direct call need reach.
std::set<std::string> rebuilt_functions(const Program& before, const Program& after);

}  // namespace pmu::review::inline symbolic
