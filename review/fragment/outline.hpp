// Sorts the shown lines of a file into functions, macros, tables and types, by the kernel's layout.
#pragma once

#include "review/fragment/token.hpp"
#include "review/mail/patch.hpp"

namespace pmu::review::fragment {

enum class Side : std::uint8_t { before, after };

/// Consecutive lines of one item.
struct Stretch {
  Tokens tokens;
  unsigned lines_skipped = 0;  ///< since the stretch before it
};

/// A thing at file scope, as far as it is shown.
struct Item {
  enum class Kind : std::uint8_t {
    function,
    macro,
    table,        ///< a variable with an initialiser
    invocation,   ///< of a macro, which presumably defines data
    declaration,  ///< a type, a prototype or a variable without an initialiser
    directive,    ///< any but #define
  };
  Kind kind = Kind::declaration;
  std::string path;
  std::string name;  ///< empty if not shown
  std::string key;   ///< equal for the same item on the other side of the patch
  unsigned line = 0;
  /// A function's signature, a macro's parameter list, a table's declarator. Empty where there is none to see.
  Tokens head;
  std::vector<Stretch> body;  ///< without the braces of a function or table; only a function has more than one
  bool has_start = true;
  bool has_end = true;
  bool has_signature = true;      ///< in full
  bool has_alternatives = false;  ///< an #else runs through it

  bool whole() const { return has_signature && has_start && has_end && body.size() == 1; }
  Tokens all_tokens() const;
  /// Its name, or else where it is.
  std::string title() const;
};

std::vector<Line> lines_on(const Hunk& hunk, Side side);
std::vector<Item> outline(const FileChange& file, Side side);
/// Of a file that is there in full.
std::vector<Item> outline(const std::string& path, std::string_view text);

/// The index of the name that a declaration at file scope declares, or the size.
std::size_t declared_name(TokenSpan declaration);

}  // namespace pmu::review::fragment
