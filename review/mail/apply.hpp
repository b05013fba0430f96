// Applies hunks exactly: at an offset if need be, never with fuzz.
#pragma once

#include <set>
#include <string>
#include <string_view>

#include "review/mail/patch.hpp"

namespace pmu::review {

struct Applied {
  std::string text;
  std::set<unsigned> removed;  ///< numbered as in the old text
  std::set<unsigned> added;    ///< numbered as in the new
};

/// Throws InputError that says which hunk fails, and why.
Applied apply_hunks(const FileChange& change, std::string_view text);

}  // namespace pmu::review
