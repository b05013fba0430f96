// Runs the contracts on a tree as it stands.
#pragma once

#include <string>
#include <vector>

#include "review/contracts/judge.hpp"
#include "review/kernel/workspace.hpp"
#include "review/report/report.hpp"

namespace pmu::review {

/// The C files that the user's paths stand for: a file itself, or a folder's perf files. With none, the tree's.
std::vector<std::string> files_to_audit(const Tree& tree, const std::vector<std::string>& paths);

/// Each file on the first architecture that builds it.
std::vector<FileReport> audit(const std::vector<std::string>& files, const Workspace& workspace,
                              const Profiles& profiles, const Progress& progress);

}  // namespace pmu::review
