// Faults of syntax that the hunks show by themselves, whatever the rest of the file holds.
#pragma once

#include <algorithm>
#include <optional>
#include <set>
#include <string>

#include "review/fragment/token.hpp"
#include "review/mail/patch.hpp"

namespace pmu::review::fragment {

/// In tokens. No rule looks further, since many of a statement's tokens have it looked at again.
inline constexpr std::size_t longest_statement = 500;
inline TokenSpan within_reach(TokenSpan code) { return code.first(std::min(code.size(), longest_statement)); }

struct SyntaxFault {
  unsigned line = 0;
  std::string what;
};

/// The first that the patch brings in.
std::optional<SyntaxFault> new_syntax_fault(const FileChange& file);

/// The first bracket that is at odds with the statements or the indentation around it. Odd layout looks the same.
std::optional<SyntaxFault> misplaced_bracket(TokenSpan code);

/// Whether a brace is changed and its partner is not.
bool parts_braces(TokenSpan code);

/// The first token that cannot follow the one before it. Any name may be a macro, but none is taken to stand for an
/// operator or for the semicolon after a value. A statement that calls one of `functions` needs its semicolon too.
std::optional<SyntaxFault> misplaced_token(TokenSpan code, const std::set<std::string>& functions);

/// A part too many or too few in the test, loop, label or conditional that `code` starts with.
std::optional<SyntaxFault> broken_statement(TokenSpan code);
/// Likewise in the definition or the entry of an initialiser that starts here.
std::optional<SyntaxFault> broken_definition(TokenSpan code, std::size_t at);

/// Why the token is none of C's; empty if it may be.
std::string foreign_word(TokenSpan code, std::size_t at);
/// More words in a row than a declaration has, C's own aside.
bool starts_prose(TokenSpan code);
/// Not spelled as a macro or an annotation is.
bool is_plain_name(const Token& token);
/// One that no declaration or expression ends with.
bool is_c_word(const Token& token);

}  // namespace pmu::review::fragment
