// Faults of syntax that the hunks show by themselves, whatever the rest of the file holds.
#pragma once

#include <optional>
#include <set>
#include <string>

#include "review/fragment/token.hpp"
#include "review/mail/patch.hpp"

namespace pmu::review::fragment {

struct SyntaxFault {
  unsigned line = 0;
  std::string what;
};

/// The first that the patch brings in.
std::optional<SyntaxFault> new_syntax_fault(const FileChange& file);

/// The first bracket that is at odds with the statements or the indentation around it. Odd layout looks the same.
std::optional<SyntaxFault> misplaced_bracket(TokenSpan code);

/// Whether it is rather the middle of a comment.
bool has_prose(TokenSpan code);

/// The first token that cannot follow the one before it. Any name may be a macro, but none is taken to stand for an
/// operator or for the semicolon after a value. A statement that calls one of `functions` needs its semicolon too.
std::optional<SyntaxFault> misplaced_token(TokenSpan code, const std::set<std::string>& functions);

}  // namespace pmu::review::fragment
