#include "review/kernel/tokens.hpp"

#include "review/system/text.hpp"

namespace pmu::review {
namespace {

/// Characters as the compiler sees them: lines that end in a backslash are joined.
class Characters {
 public:
  explicit Characters(std::string_view text) : rest_(text) { join_lines(); }

  bool at_end() const { return rest_.empty(); }
  unsigned line() const { return line_; }
  char peek() const { return at_end() || rest_[0] == '\r' ? '\n' : rest_[0]; }

  char take() {
    const char c = peek();
    if (at_end()) return c;
    if (rest_[0] == '\n') ++line_;
    rest_.remove_prefix(1);
    join_lines();
    return c;
  }

  bool take_if(char c) { return peek() == c && take() == c; }

 private:
  void join_lines() {
    while (rest_.starts_with('\\')) {
      const std::size_t next = rest_.find_first_not_of(" \t\f\v\r", 1);
      if (next == std::string_view::npos || rest_[next] != '\n') return;
      rest_.remove_prefix(next + 1);
      ++line_;
    }
  }

  std::string_view rest_;
  unsigned line_ = 1;
};

/// After a "/": skips the comment that it opens, if it does.
bool skip_comment(Characters& input) {
  if (input.take_if('/')) {
    while (input.peek() != '\n') input.take();
    return true;
  }
  if (!input.take_if('*')) return false;
  while (!input.at_end() && (input.take() != '*' || !input.take_if('/'))) {
  }
  return true;
}

std::string rest_of_token(char first, Characters& input) {
  std::string text(1, first);
  if (is_word_character(first)) {
    while (is_word_character(input.peek())) text += input.take();
  } else if (first == '"' || first == '\'') {
    while (input.peek() != '\n') {
      text += input.take();
      if (text.back() == first) break;
      if (text.back() == '\\' && input.peek() != '\n') text += input.take();
    }
  }
  return text;
}

}  // namespace

std::vector<CToken> c_tokens(std::string_view text) {
  std::vector<CToken> tokens;
  Characters input(text);
  bool in_directive = false;
  bool line_is_empty = true;
  bool after_space = true;
  while (!input.at_end() || in_directive) {
    const unsigned line = input.line();
    const char c = input.take();
    if (c == '\n') {
      if (in_directive) tokens.push_back({"\n", line});
      in_directive = false;
      line_is_empty = after_space = true;
    } else if (c == ' ' || c == '\t' || c == '\f' || c == '\v' || (c == '/' && skip_comment(input))) {
      after_space = true;
    } else {
      tokens.push_back({rest_of_token(c, input), line, after_space, line_is_empty && c == '#'});
      in_directive = in_directive || tokens.back().starts_directive;
      line_is_empty = after_space = false;
    }
  }
  return tokens;
}

}  // namespace pmu::review
