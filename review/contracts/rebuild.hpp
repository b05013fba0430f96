// Which machine code a patch may change, so that only that is generated to see whether it builds.
#pragma once

#include "review/execute/program.hpp"

namespace pmu::review::inline symbolic {

Rebuild rebuild_for(const Program& before, const Program& after);

}  // namespace pmu::review::inline symbolic
