// What a patch does to one C file or header, by its definitions.
#pragma once

#include <set>
#include <string>
#include <vector>

#include "review/kernel/outline.hpp"
#include "review/kernel/tree.hpp"

namespace pmu::review {

using Names = std::set<std::string, std::less<>>;

struct Edit {
  Edit(const FileChange& change, const Step& step);

  const std::string& path() const { return new_path.empty() ? old_path : new_path; }

  std::string old_path;
  std::string new_path;
  Outline before;
  Outline after;
  bool only_comments = false;
  Names changed;             ///< defined differently, or on one side only
  Names redefined;           ///< those of them that both sides define
  bool untraceable = false;  ///< some change has no name to follow, as that of an #include
};

/// Whether the definition uses one of the names, other than its own.
bool uses_any(const Definition& definition, const Names& names);

}  // namespace pmu::review
