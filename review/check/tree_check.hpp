#pragma once

#include "review/contracts/judge.hpp"
#include "review/kernel/workspace.hpp"
#include "review/report/report.hpp"

namespace pmu::review {

/// Checks one patch, which `step` has applied, on the real files.
PatchReport check_in_tree(const Patch& patch, const Step& step, const Workspace& workspace, const Profiles& profiles);

}  // namespace pmu::review
