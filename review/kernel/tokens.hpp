// Splits C into words, literals and single marks.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace pmu::review {

struct CToken {
  std::string text;  ///< "\n" ends a directive, and occurs nowhere else
  unsigned line = 0;
  bool after_space = false;
  bool starts_directive = false;
};

/// Takes any text.
std::vector<CToken> c_tokens(std::string_view text);

}  // namespace pmu::review
