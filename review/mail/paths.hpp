// From the names in a diff's header to paths in the tree.
#pragma once

#include <string>
#include <string_view>

namespace pmu::review {

/// The name after "--- " or "+++ ", without a time stamp. Empty for a file that does not exist.
std::string header_name(std::string_view rest_of_line);

/// The path that a pair of names stands for, whatever their prefixes. Either may be empty.
std::string tree_path(const std::string& old_name, const std::string& new_name);

/// Why a patch may not name this path; empty if it may.
std::string objection_to(const std::string& path);

}  // namespace pmu::review
