// What can be told of a C file from its text alone: its definitions, and its conditional parts.
#pragma once

#include <cstdint>
#include <set>
#include <string>
#include <string_view>
#include <vector>

namespace pmu::review {

/// A directive, or whatever stands at file scope up to its ";" or closing brace.
struct Definition {
  enum class Kind : std::uint8_t { function, macro, other };

  Kind kind = Kind::other;
  std::set<std::string> names;     ///< that it defines; none if we cannot tell, as for a macro's invocation
  std::set<std::string> mentions;  ///< every identifier in it
  std::string text;                ///< without comments and layout, after the conditions that it stands under
  unsigned first_line = 0;
  unsigned last_line = 0;
};

/// The lines strictly between an #if, #elif or #else and the directive that ends it. Not an include guard.
struct Branch {
  unsigned after_line = 0;
  unsigned before_line = 0;
  std::string directive;
};

struct Outline {
  std::vector<Definition> definitions;
  std::vector<Branch> branches;  ///< an inner one comes after the one around it
  std::set<unsigned> code_lines;
  unsigned preamble_lines = 0;  ///< through the last #include that no code precedes
};

Outline outline_of(std::string_view text);

}  // namespace pmu::review
