#include <fmt/core.h>

#include <algorithm>

#include "review/fragment/syntax.hpp"

namespace pmu::review::fragment {
namespace {

using Fault = std::optional<SyntaxFault>;
using Kind = Token::Kind;

constexpr std::size_t fewest_words = 4;
/// In tokens. Each line's start has the statement so far looked at again.
constexpr std::size_t longest_statement = 500;

bool is_only_binary(const Token& token) {
  return token.assigns() ||
         token.is_any({"/", "%", "^", "|", "||", "<", ">", "<=", ">=", "==", "!=", "<<", ">>", "->"});
}

bool wants_operand(const Token& token) {
  return is_only_binary(token) || token.is_any({"+", "-", "&", "&&", "!", "~", "?"});
}

bool cannot_start_operand(const Token& token) {
  return is_only_binary(token) || token.is_keyword() || token.closes() || token.is_any({";", ",", "?"});
}

bool is_open_quote(const Token& token) {
  return token.kind == Kind::quoted && (token.text.size() == 1 || token.text.back() != token.text.front());
}

/// Not spelled as a macro or an annotation is.
bool is_plain_name(const Token& token) {
  return token.is_name() && !token.is_keyword() && !token.text.starts_with("__") &&
         std::ranges::none_of(token.text, [](char c) { return c >= 'A' && c <= 'Z'; });
}

/// One that no declaration or expression ends with.
bool is_c_word(const Token& token) {
  return token.is_type_word() || token.is_qualifier() || token.is_tag_word() || token.is_any({"sizeof", "asm"});
}

bool starts_test(const Token& token) { return token.is_any({"if", "while", "for", "switch"}); }

/// More words in a row than a declaration has, C's own aside.
bool starts_prose(TokenSpan code) {
  return code.size() >= fewest_words && code[0].line == code[fewest_words - 1].line &&
         std::ranges::all_of(code.first(fewest_words), [](const Token& token) {
           return token.is_name() && !token.is_keyword() && !token.text.starts_with("__") && !is_c_word(token);
         });
}

bool jumps_or_assigns(TokenSpan statement) {
  const auto changes = [](const Token& token) { return token.assigns() || token.is_any({"++", "--"}); };
  return statement[0].jumps() ||
         std::ranges::any_of(statement.first(find_outside_brackets(statement, 0, {"("})), changes);
}

/// Such as "u64 *name".
bool is_plain_declaration(TokenSpan statement) {
  const auto is_part = [](const Token& token) { return is_plain_name(token) || token.is("*"); };
  const std::size_t type_length = statement[0].is_tag_word() ? 2 : 1;
  return statement.size() > type_length && statement.back().is_name() && std::ranges::all_of(statement, is_part);
}

class TokenScan {
 public:
  TokenScan(TokenSpan code, const std::set<std::string>& functions) : code_(code), functions_(functions) {}

  Fault run() {
    for (at_ = 0; at_ < code_.size(); ++at_) {
      if (is_among_statements_) {
        if (const std::string what = stray_token(); !what.empty()) return {{here().line, what}};
        if (const std::string what = missing_token(); !what.empty()) return {{previous().line, what}};
      }
      step();
    }
    return std::nullopt;
  }

 private:
  const Token& here() const { return code_[at_]; }
  const Token& previous(std::size_t back = 1) const { return token_at(code_, at_ - back); }
  const Token& next() const { return token_at(code_, at_ + 1); }

  void step() {
    const Token& token = here();
    const bool follows_callee =
        previous().is(")") ? after_cast_ != at_ && start_ != at_ : previous().is_name() && !previous().is_keyword();
    if (token.is("(") && follows_callee) {
      // A macro's arguments may be any tokens.
      at_ = closing(code_, at_);
    } else if (token.is_any({"(", "["})) {
      if (depth_++ == 0) outermost_ = at_;
    } else if (token.is_any({")", "]"})) {
      close_bracket();
    } else if (token.is_any({";", "{", "}", "else", "do"}) || (token.is(":") && starts_label(code_, start_))) {
      end_statement();
    }
  }

  void close_bracket() {
    if (depth_ == 0) {
      is_among_statements_ = false;
      return;
    }
    --depth_;
    if (depth_ != 0 || here().is("]")) return;
    if (starts_test(token_at(code_, outermost_ - 1))) {
      start_ = at_ + 1;
    } else {
      after_cast_ = at_ + 1;
    }
  }

  void end_statement() {
    const bool follows_head = previous().is(")") && after_cast_ != at_ && !code_[start_].is("enum");
    const bool opens_block = here().is("{") && (start_ == at_ || follows_head);
    if (here().is_any({"{", ";"})) is_in_list_ = here().is("{") && (is_in_list_ || !opens_block);
    const bool ends_line = at_ + 1 == code_.size() || next().starts_line;
    is_among_statements_ |=
        ends_line && (here().is(";") || (opens_block && (previous().is(")") || here().indent == 0)));
    start_ = at_ + 1;
  }

  /// Whether the tokens since the statement's start can be nothing but a whole statement.
  bool is_whole_statement() const {
    const TokenSpan statement = code_.subspan(start_, at_ - start_);
    const Token& first = statement.front();
    const Token& last = statement.back();
    if (depth_ != 0 || is_in_list_ || first.indent == 0 || !first.starts_line || first.is_any({".", "["}) ||
        is_c_word(last) || statement.size() > longest_statement)
      return false;
    if (jumps_or_assigns(statement)) {
      const bool may_take_value = after_cast_ == at_ || last.is("return");
      if (may_take_value) return !here().is_name() || here().is_keyword();
      return last.kind != Kind::punctuation || last.is_any({")", "]", "++", "--"});
    }
    if (last.is(")"))
      return functions_.contains(first.text) && is_plain_name(first) && closing(statement, 1) + 1 == statement.size();
    // The next word may be what is declared, after an annotation.
    return is_plain_declaration(statement) && !next().is_any({";", ",", "[", "("});
  }

  bool starts_next_statement() const {
    const Token& token = here();
    if (token.is_keyword() || (token.is("}") && !next().is_any({";", ","}))) return true;
    return is_plain_name(token) && token.starts_line && token.indent <= code_[start_].indent;
  }

  std::string stray_token() const {
    const Token& token = here();
    if (is_open_quote(token)) return "a quote is not closed";
    if (token.is_any({"@", "`"}) && token.follows_space) return fmt::format("'{}' is no C", token.text);
    if (start_ != at_ || depth_ != 0) return "";
    if (token.indent != 0 && is_plain_name(token) && starts_prose(code_.subspan(at_)))
      return fmt::format("'{}' is no C", spelled(code_.subspan(at_, fewest_words)));
    // What follows a brace may go on with the value that it closes.
    if (is_only_binary(token) && !previous().is("}")) return fmt::format("a value is missing before '{}'", token.text);
    return token.is("&&") && previous().is(")") ? "a value is missing before '&&'" : "";
  }

  /// Between the previous token and this one.
  std::string missing_token() const {
    const Token& token = here();
    const Token& last = previous();
    if (start_ < at_ && starts_next_statement() && is_whole_statement())
      return fmt::format("';' is missing after '{}'", last.text);
    const bool lacks_left = last.is_any({"(", "[", "return"}) && is_only_binary(token);
    const bool lacks_right = (wants_operand(last) && cannot_start_operand(token)) || (last.is("*") && token.is(";"));
    const bool lacks_test = token.is(")") && last.is("(") && starts_test(previous(2));
    if (lacks_left || lacks_right || lacks_test)
      return fmt::format("a value is missing between '{}' and '{}'", last.text, token.text);
    if (last.kind == Kind::number && token.kind == Kind::number)
      return fmt::format("an operator is missing between {} and {}", last.text, token.text);
    if (starts_test(last) && (token.is("!") || (is_plain_name(token) && !next().is("("))))
      return fmt::format("'(' is missing after '{}'", last.text);
    return "";
  }

  TokenSpan code_;
  const std::set<std::string>& functions_;
  std::size_t at_ = 0;
  std::size_t start_ = 0;       ///< of the statement
  unsigned depth_ = 0;          ///< in round and square brackets
  std::size_t outermost_ = 0;   ///< of those
  std::size_t after_cast_ = 0;  ///< just past the last round brackets that may hold a type
  bool is_in_list_ = false;     ///< of initialisers or enumerators
  /// Until a statement ends, the code may be a macro's arguments or a comment's text.
  bool is_among_statements_ = false;
};

}  // namespace

bool has_prose(TokenSpan code) {
  for (std::size_t at = 0; at < code.size(); ++at) {
    if (starts_prose(code.subspan(at))) return true;
  }
  return false;
}

Fault misplaced_token(TokenSpan code, const std::set<std::string>& functions) {
  return TokenScan(code, functions).run();
}

}  // namespace pmu::review::fragment
