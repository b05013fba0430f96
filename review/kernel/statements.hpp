// A function's statements, and which of them Clang emitted code for.
#pragma once

#include "review/kernel/outline.hpp"
#include "review/kernel/tokens.hpp"

namespace pmu::review {

/// Also the head of a function, an `if` or a loop.
struct Statement {
  unsigned first_line = 0;
  unsigned last_line = 0;
  std::set<std::string> words;
  bool is_compiled = false;
  bool follows_constant_test = false;  ///< anywhere earlier in the function
  /// How options must be set for all of it to be compiled: `IS_ENABLED(CONFIG_X) && y` needs X on.
  std::set<std::pair<std::string, bool>> needs;
};

/// IS_ENABLED and its kin.
bool is_option_test(std::string_view word);

/// `compiled` are the lines on which the function has code.
std::vector<Statement> statements_in(const std::vector<CToken>& tokens, const Definition& function,
                                     const std::set<unsigned>& compiled);

}  // namespace pmu::review
