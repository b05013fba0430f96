#include <fmt/core.h>

#include <algorithm>

#include "review/fragment/definitions.hpp"
#include "review/fragment/syntax.hpp"

namespace pmu::review::fragment {
namespace {

using Fault = std::optional<SyntaxFault>;
using Kind = Token::Kind;

/// Far more than a hunk has. Faults beyond it are left to the reader, and end undecided.
constexpr std::size_t most_tokens = 50'000;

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

/// Its arguments are C, and as a statement it needs a semicolon.
bool is_known_callee(const Token& token) {
  static const Definitions built_in;
  return built_in.has(token.text) ||
         token.is_any({"WARN", "WARN_ON", "WARN_ONCE", "WARN_ON_ONCE", "BUG_ON", "pr_err", "pr_warn", "pr_info",
                       "pr_debug", "dev_err", "dev_warn", "dev_info", "dev_dbg"});
}

bool is_variable(const Token& token) { return is_plain_name(token) && !is_c_word(token); }

bool starts_test(const Token& token) { return token.is_any({"if", "while", "for", "switch"}); }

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
    for (at_ = 0; at_ < std::min(code_.size(), most_tokens); ++at_) {
      if (Fault fault = broken_definition(code_, at_)) return fault;
      if (here().is("*") && next().is("/") && !next().follows_space) return {{here().line, "'*/' ends no comment"}};
      if (is_among_statements_) {
        if (Fault fault = broken_statement(code_.subspan(at_))) return fault;
        if (const std::string what = foreign_word(code_, at_); !what.empty()) return {{here().line, what}};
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

  /// As far as it is read.
  TokenSpan statement() const { return code_.subspan(start_, at_ - start_); }

  void step() {
    const Token& token = here();
    const bool follows_callee =
        previous().is(")") ? after_cast_ != at_ && start_ != at_ : previous().is_name() && !previous().is_keyword();
    if (token.is("(") && follows_callee && !is_known_callee(previous())) {
      // A macro's arguments may be any tokens.
      at_ = closing(code_, at_);
    } else if (token.is_any({"(", "["})) {
      if (depth_++ == 0) outermost_ = at_;
      if (depth_ == 1) in_arguments_ = token.is("(") && follows_callee;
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
    } else if (!in_arguments_) {
      after_cast_ = at_ + 1;
    }
  }

  void end_statement() {
    const bool follows_head = previous().is(")") && after_cast_ != at_ && !code_[start_].is("enum");
    const bool opens_block = here().is("{") && (start_ == at_ || follows_head);
    if (here().is_any({"{", ";"})) is_in_list_ = here().is("{") && (is_in_list_ || !opens_block);
    ended_assignment_ = here().is(";") && start_ < at_ && token_at(code_, start_ - 1).is_any({";", "{", "}"}) &&
                        jumps_or_assigns(statement());
    const bool ends_line = at_ + 1 == code_.size() || next().starts_line;
    is_among_statements_ |=
        ends_line && (here().is(";") || (opens_block && (previous().is(")") || here().indent == 0)));
    start_ = at_ + 1;
  }

  /// Whether the tokens since the statement's start can be nothing but a whole statement.
  bool is_whole_statement() const {
    const TokenSpan statement = this->statement();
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
      return (is_known_callee(first) || (functions_.contains(first.text) && is_plain_name(first))) &&
             closing(statement, 1) + 1 == statement.size();
    // The next word may be what is declared, after an annotation.
    return is_plain_declaration(statement) && !next().is_any({";", ",", "[", "("});
  }

  bool starts_next_statement() const {
    const Token& token = here();
    if (token.is_keyword() || (token.is("}") && !next().is_any({";", ","}))) return true;
    return is_plain_name(token) && token.starts_line && token.indent <= code_[start_].indent;
  }

  /// In what is assigned or returned, and not in brackets, which may hold a type.
  bool is_in_value() const {
    if (depth_ != 0 || start_ >= at_ || at_ - start_ > longest_statement) return false;
    const std::size_t value = find_outside_brackets(statement(), 0, {"=", "+=", "-=", "|=", "&=", "return"});
    return value < statement().size() && find_outside_brackets(statement(), value, {","}) == statement().size();
  }

  /// Of the outermost brackets.
  bool may_hold_statements() const {
    return token_at(code_, outermost_ - 1).is("for") || contains(code_.subspan(outermost_, at_ - outermost_), "{");
  }

  /// Whether the previous token and this one are both operands.
  bool lacks_operator() const {
    const auto is_operand = [](const Token& token) { return token.kind == Kind::number || is_variable(token); };
    if (!is_operand(previous()) || !is_operand(here())) return false;
    return previous().kind == Kind::number || here().kind == Kind::number || is_in_value();
  }

  bool lacks_value() const {
    const Token& token = here();
    const Token& last = previous();
    if (last.is_any({"(", "[", "return", "*"}) && is_only_binary(token)) return true;
    if (last.is_any({"(", ","}) && (token.is(",") || token.is_keyword())) return true;
    if (token.is(")")) return last.is(",") || wants_operand(last) || (last.is("(") && starts_test(previous(2)));
    if (token.is(";") && (last.is("*") || (last.is(":") && start_ != at_ && is_in_value()))) return true;
    return wants_operand(last) && cannot_start_operand(token);
  }

  std::string stray_token() const {
    const Token& token = here();
    if (token.is("else") && previous().is(";") && ended_assignment_) return "'else' follows no 'if'";
    if (token.is(";") && depth_ == 1 && !may_hold_statements()) return "';' stands inside brackets";
    if (token.is(":") && is_in_value() && !contains(statement(), "?")) return "':' follows no '?'";
    if (start_ != at_ || depth_ != 0) return "";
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
    if (last.is_any({".", "->"}) && previous(2).kind != Kind::number && token.kind == Kind::punctuation)
      return fmt::format("a name is missing after '{}'", last.text);
    if (lacks_value()) return fmt::format("a value is missing between '{}' and '{}'", last.text, token.text);
    if (lacks_operator()) return fmt::format("an operator is missing between {} and {}", last.text, token.text);
    if (starts_test(last) && (token.is("!") || (is_plain_name(token) && !next().is("("))))
      return fmt::format("'(' is missing after '{}'", last.text);
    return "";
  }

  TokenSpan code_;
  const std::set<std::string>& functions_;
  std::size_t at_ = 0;
  std::size_t start_ = 0;          ///< of the statement
  unsigned depth_ = 0;             ///< in round and square brackets
  std::size_t outermost_ = 0;      ///< of those
  std::size_t after_cast_ = 0;     ///< just past the last round brackets that may hold a type
  bool in_arguments_ = false;      ///< the outermost brackets are a call's
  bool ended_assignment_ = false;  ///< the statement before was one, or a jump, and under no condition
  bool is_in_list_ = false;        ///< of initialisers or enumerators
  /// Until a statement ends, the code may be a macro's arguments or a comment's text.
  bool is_among_statements_ = false;
};

}  // namespace

Fault misplaced_token(TokenSpan code, const std::set<std::string>& functions) {
  return TokenScan(code, functions).run();
}

}  // namespace pmu::review::fragment
