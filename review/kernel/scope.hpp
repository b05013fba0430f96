// Which of a tree's files are perf's, and searching the others.
#pragma once

#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "review/kernel/tree.hpp"
#include "review/mail/file_kind.hpp"

namespace pmu::review {

/// The C files and headers that are perf's by their place: quick to list. Sorted.
std::vector<std::string> perf_files_by_place(const Snapshot& snapshot);

/// The C files among those, and every other that registers a PMU or counts for one. Reads the whole folder.
std::vector<std::string> perf_sources(const Snapshot& snapshot, const std::string& folder = "");

/// All of the kernel's C files, headers and assembly. Sorted.
std::vector<std::string> kernel_files(const Snapshot& snapshot);

/// Those of `paths` whose text passes the test, which runs on many threads.
std::vector<std::string> files_where(const Snapshot& snapshot, const std::vector<std::string>& paths,
                                     const std::function<bool(std::string_view text)>& test);

}  // namespace pmu::review
