#include <fmt/core.h>

#include <algorithm>

#include "review/fragment/syntax.hpp"

namespace pmu::review::fragment {
namespace {

using Fault = std::optional<SyntaxFault>;
using Kind = Token::Kind;

constexpr std::size_t fewest_words = 4;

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

/// More words in a row than a declaration has, C's own aside.
bool starts_prose(TokenSpan code) {
  return code.size() >= fewest_words && code[0].line == code[fewest_words - 1].line &&
         std::ranges::all_of(code.first(fewest_words), [](const Token& token) {
           return token.is_name() && !token.is_keyword() && !token.text.starts_with("__") &&
                  !token.is_any({"static", "extern", "const", "volatile", "inline", "struct", "union", "enum",
                                 "unsigned", "long", "void", "register", "asm"});
         });
}

class TokenScan {
 public:
  TokenScan(TokenSpan code, const std::set<std::string>& functions) : code_(code), functions_(functions) {}

  Fault run() {
    for (at_ = 0; at_ < code_.size(); ++at_) {
      if (const std::string what = is_among_statements_ ? fault_here() : ""; !what.empty()) {
        const bool blames_previous = here().starts_line && what.find("missing") != std::string::npos;
        return {{(blames_previous ? previous() : here()).line, what}};
      }
      step();
    }
    return std::nullopt;
  }

 private:
  const Token& here() const { return code_[at_]; }
  const Token& previous(std::size_t back = 1) const { return token_at(code_, at_ - back); }

  void step() {
    const Token& token = here();
    const bool ends_line = at_ + 1 == code_.size() || code_[at_ + 1].starts_line;
    if (token.is("(") && (previous().is(")") || (previous().is_name() && !previous().is_keyword()))) {
      // A macro's arguments may be any tokens.
      at_ = closing(code_, at_);
    } else if (token.is_any({"(", "["})) {
      if (depth_++ == 0) outermost_ = at_;
    } else if (token.is_any({")", "]"})) {
      if (depth_ == 0) is_among_statements_ = false;
      if (depth_ == 0 || --depth_ != 0 || token.is("]")) return;
      (token_at(code_, outermost_ - 1).is_any({"if", "while", "for", "switch"}) ? start_ : after_cast_) = at_ + 1;
    } else if (token.is_any({";", "{", "}", "else", "do"}) || (token.is(":") && starts_label(code_, start_))) {
      const bool starts_block = start_ == at_ || (previous().is(")") && after_cast_ != at_);
      if (token.is("{") && !starts_block) is_in_list_ = true;
      if (token.is(";")) is_in_list_ = false;
      is_among_statements_ |=
          ends_line && (token.is(";") || (token.is("{") && starts_block && (previous().is(")") || token.indent == 0)));
      start_ = at_ + 1;
    }
  }

  /// Whether the tokens since the statement's start can be nothing but a whole statement.
  bool is_whole_statement() const {
    const TokenSpan statement = code_.subspan(start_, at_ - start_);
    if (depth_ != 0 || is_in_list_ || statement[0].indent == 0 || !statement[0].starts_line ||
        statement[0].is_any({".", "["}))
      return false;
    const Token& last = statement.back();
    const bool is_value =
        statement[0].jumps() ||
        std::ranges::any_of(statement.first(find_outside_brackets(statement, 0, {"("})),
                            [](const Token& token) { return token.assigns() || token.is_any({"++", "--"}); });
    if (is_value) {
      if (after_cast_ == at_ || last.is("return")) return here().is_keyword() || here().is("}");
      return last.kind != Kind::punctuation || last.is_any({")", "]", "++", "--"});
    }
    if (last.is(")"))
      return functions_.contains(statement[0].text) && is_plain_name(statement[0]) &&
             closing(statement, 1) + 1 == statement.size();
    const std::size_t tag_word = statement[0].is_any({"struct", "union", "enum"}) ? 1 : 0;
    const bool declares = statement.size() > 1 + tag_word && std::ranges::all_of(statement, [](const Token& token) {
                            return is_plain_name(token) || token.is("*");
                          });
    return declares && last.is_name() && !last.is_any({"char", "short", "int", "long", "const"}) &&
           token_at(code_, at_ + 1).text.find_first_of(";,[(") != 0;
  }

  bool starts_next_statement() const {
    const Token& token = here();
    if (token.is_keyword() || (token.is("}") && !token_at(code_, at_ + 1).is_any({";", ","}))) return true;
    return is_plain_name(token) && token.starts_line && token.indent <= code_[start_].indent;
  }

  std::string fault_here() const {
    const Token& token = here();
    const Token& last = previous();
    if (is_open_quote(token)) return "a quote is not closed";
    if (token.is_any({"@", "`"}) && token.follows_space) return fmt::format("'{}' is no C", token.text);
    if (start_ == at_ && token.indent != 0 && is_plain_name(token) && starts_prose(code_.subspan(at_)))
      return fmt::format("'{}' is no C", spelled(code_.subspan(at_, fewest_words)));
    if (start_ < at_ && starts_next_statement() && is_whole_statement())
      return fmt::format("';' is missing after '{}'", last.text);
    const bool lacks_left = last.is_any({"(", "[", ";", "{", "return"}) && is_only_binary(token);
    const bool lacks_right = (wants_operand(last) && cannot_start_operand(token)) || (last.is("*") && token.is(";"));
    const bool lacks_test = token.is(")") && last.is("(") && previous(2).is_any({"if", "while", "switch"});
    if (lacks_left || lacks_right || lacks_test)
      return fmt::format("a value is missing between '{}' and '{}'", last.text, token.text);
    if (last.kind == Kind::number && token.kind == Kind::number)
      return fmt::format("an operator is missing between {} and {}", last.text, token.text);
    if (last.is_any({"if", "while", "switch", "for"}) && is_plain_name(token) && !token_at(code_, at_ + 1).is("("))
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
