#pragma once

#include "review/contracts/judge.hpp"
#include "review/kernel/workspace.hpp"
#include "review/report/report.hpp"

namespace pmu::review {

/// Checks one patch, which `step` has applied, on the real files. Its series changes `busy_files` again and again.
PatchReport check_in_tree(const Patch& patch, const Step& step, const std::set<std::string>& busy_files,
                          const Workspace& workspace, const Profiles& profiles);

}  // namespace pmu::review
