// C tokens that remember where in the patch they stood.
#pragma once

#include <cstdint>
#include <initializer_list>
#include <span>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

namespace pmu::review::fragment {

/// The shown lines cannot be made into C. The change is then undecided, for the reason given.
struct Unreadable : std::runtime_error {
  using std::runtime_error::runtime_error;
};

/// The patched code is no C, whatever the unseen lines hold. The message starts with the place.
struct Malformed : Unreadable {
  using Unreadable::Unreadable;
};

struct Token {
  enum class Kind : std::uint8_t {
    name,
    number,
    quoted,
    punctuation,
    seam,  ///< stands, as a statement, where shown and unseen lines meet
  };
  Kind kind = Kind::punctuation;
  std::string text;
  unsigned line = 0;
  unsigned indent = 0;     ///< of its line, in columns
  unsigned directive = 0;  ///< for a token of a preprocessor line, the line on which that starts
  bool starts_line = false;
  bool follows_space = false;
  bool changed = false;  ///< on a line that only this side of the patch has
  bool novel = false;    ///< changed, and with no counterpart on the other side's changed lines

  bool is(std::string_view other) const { return text == other; }
  bool is_any(std::initializer_list<std::string_view> others) const;
  bool is_name() const { return kind == Kind::name; }
  bool opens() const { return is_any({"(", "[", "{"}); }
  bool closes() const { return is_any({")", "]", "}"}); }
  bool assigns() const { return is_any({"=", "+=", "-=", "*=", "/=", "%=", "&=", "|=", "^=", "<<=", ">>="}); }
  bool jumps() const { return is_any({"return", "goto", "break", "continue"}); }
  /// Of a statement.
  bool is_keyword() const { return jumps() || is_any({"if", "else", "for", "while", "do", "switch"}); }
  bool is_type_word() const {
    return is_any({"void", "char", "short", "int", "long", "signed", "unsigned", "_Bool", "__int128"});
  }
  bool is_qualifier() const {
    return is_any({"const", "volatile", "static", "extern", "inline", "register", "typedef", "__attribute__"});
  }
  bool is_tag_word() const { return is_any({"struct", "union", "enum"}); }
  /// Of a closing bracket.
  char opener() const { return is(")") ? '(' : is("]") ? '[' : '{'; }
};

using Tokens = std::vector<Token>;
using TokenSpan = std::span<const Token>;

struct Line {
  std::string_view text;
  unsigned number = 0;
  bool changed = false;
};

inline constexpr unsigned tab_width = 8;

/// Drops comments. A preprocessor line that starts above the lines, or ends below them, holds a backslash token.
Tokens lex(std::span<const Line> lines);
Tokens lex(std::span<const Line> lines, bool in_comment);
/// Whether a comment seems to be open before the first line.
bool starts_in_comment(std::span<const Line> lines);
/// Whether a comment is still open after the last line.
bool ends_in_comment(std::span<const Line> lines);
Tokens lex(std::string_view text);
/// Tokens of our own, placed on the line of `beside`.
Tokens made_up(std::string_view text, const Token& beside);

/// The token at `index`, or an empty one past either end.
const Token& token_at(TokenSpan tokens, std::size_t index);
/// The index of the bracket that closes the one at `open`, or the size if none does.
std::size_t closing(TokenSpan tokens, std::size_t open);
/// The first of `wanted` outside any brackets, from `start` on, or the size.
std::size_t find_outside_brackets(TokenSpan tokens, std::size_t start, std::initializer_list<std::string_view> wanted);
/// The parts between the commas that lie outside any brackets.
std::vector<TokenSpan> split_at_commas(TokenSpan tokens);
/// Each preprocessor line, and each run of code between them.
std::vector<TokenSpan> split_at_directives(TokenSpan tokens);
bool starts_label(TokenSpan tokens, std::size_t at);

bool contains(TokenSpan tokens, std::string_view text);
bool any_changed(TokenSpan tokens);
bool same_text(TokenSpan left, TokenSpan right);
/// On one line, spaced as written.
std::string spelled(TokenSpan tokens);
void append(Tokens& tokens, TokenSpan more);

}  // namespace pmu::review::fragment
