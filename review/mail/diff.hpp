// Reads unified diffs, as git and diff write them.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "review/mail/patch.hpp"

namespace pmu::review {

/// Where a text came from, for messages.
struct Origin {
  std::string name;
  long first_line = 1;  ///< the number that the text's first line has there
};

struct Diff {
  std::string preface;  ///< the text before the first file
  std::vector<FileChange> files;
  bool ends_text = false;  ///< nothing follows the last file
};

/// Throws InputError, naming the line, for a damaged, binary or unsafe diff. Text with no diff gives no files.
Diff parse_diff(std::string_view text, const Origin& origin);

}  // namespace pmu::review
