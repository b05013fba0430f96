#include <fmt/core.h>

#include <algorithm>

#include "review/fragment/syntax.hpp"

namespace pmu::review::fragment {
namespace {

using Fault = std::optional<SyntaxFault>;

Fault missing_after(const Token& last, std::string_view mark) {
  return {{last.line, fmt::format("'{}' is missing after '{}'", mark, last.text)}};
}

/// `code` starts at the keyword.
Fault in_test(TokenSpan code) {
  const std::size_t end = closing(code, 1);
  if (!token_at(code, 1).is("(") || end == code.size()) return std::nullopt;
  const TokenSpan test = code.subspan(2, end - 2);
  std::size_t semicolons = 0;
  for (std::size_t at = 0; (at = find_outside_brackets(test, at, {";"})) < test.size(); ++at) ++semicolons;
  const bool is_for = code[0].is("for");
  // A macro may stand for all three parts.
  if (semicolons == (is_for ? 2 : 0) || (semicolons == 0 && find_outside_brackets(test, 0, {"="}) == test.size()))
    return std::nullopt;
  return {{code[0].line, fmt::format("'{}' takes {} ';' in its brackets", code[0].text, is_for ? "two" : "no")}};
}

/// `code` starts at the brace before "while".
Fault in_end_of_do(TokenSpan code) {
  const std::size_t end = closing(code, 2);
  const Token& next = token_at(code, end + 1);
  const bool is_next_statement = next.starts_line && next.indent <= code[0].indent && !next.is_any({";", "{"});
  // At the margin it ends a macro.
  const bool ends_code =
      end + 1 == code.size() && code.size() < longest_statement && code[0].indent != 0 && code[end].changed;
  return is_next_statement || ends_code ? missing_after(code[end], ";") : std::nullopt;
}

/// `code` starts at the keyword, or at the "?".
Fault in_need_of_colon(TokenSpan code) {
  const std::size_t end = find_outside_brackets(code, 1, {":", ";", ")", "]", "}"});
  if (end == code.size() || code[end].is(":")) return std::nullopt;
  return {{code[0].line, fmt::format("'{}' lacks its ':'", code[0].text)}};
}

bool starts_designated(TokenSpan code, std::size_t at) {
  return token_at(code, at).is(".") && code[at].starts_line && token_at(code, at + 2).is("=");
}

/// `code` starts at the dot of ".name = value". A macro may bring its own comma.
Fault in_initialiser(TokenSpan code) {
  const std::size_t end = find_outside_brackets(code, 3, {",", ";", "}", "="});
  if (token_at(code, end).is(";")) return {{code[end].line, "';' stands for a ',' in an initialiser"}};
  if (!token_at(code, end).is("=") || !starts_designated(code, end - 2)) return std::nullopt;
  const Token& last = code[end - 3];
  const bool is_value = last.kind == Token::Kind::number || last.kind == Token::Kind::quoted || is_plain_name(last);
  return is_value ? missing_after(last, ",") : std::nullopt;
}

/// `code` starts at the margin, with a word of C.
Fault in_definition(TokenSpan code) {
  const std::size_t open = find_outside_brackets(code, 0, {"{", ";"});
  const Token& after_open = token_at(code, open + 1);
  if (token_at(code, open).is(";")) {
    if (!code[open - 1].is(")") || !after_open.is("{") || !after_open.starts_line || after_open.indent != 0)
      return std::nullopt;
    return {{code[open].line, "';' stands between a function's head and its body"}};
  }
  const std::size_t end = closing(code, open);
  const Token& next = token_at(code, end + 1);
  const bool is_data = token_at(code, open - 1).is("=") || token_at(code, open - 2).is_tag_word();
  if (is_data && next.starts_line && is_c_word(next) && !next.is("__attribute__")) return missing_after(code[end], ";");
  return std::nullopt;
}

}  // namespace

Fault broken_statement(TokenSpan code) {
  code = within_reach(code);
  if (code[0].is_any({"if", "while", "for", "switch"})) return in_test(code);
  if (code[0].is("}") && token_at(code, 1).is("while") && !code[1].starts_line) return in_end_of_do(code);
  if (code[0].is("?") || (code[0].is_any({"case", "default"}) && code[0].starts_line)) return in_need_of_colon(code);
  return std::nullopt;
}

Fault broken_definition(TokenSpan code, std::size_t at) {
  const Token& token = code[at];
  const auto is_storage = [](const Token& word) { return word.is_any({"static", "extern", "typedef"}); };
  if (const Token& next = token_at(code, at + 1); is_storage(token) && is_storage(next) && !token.is(next.text))
    return {{token.line, fmt::format("'{}' cannot follow '{}'", next.text, token.text)}};
  if (starts_designated(code, at) && token_at(code, at - 1).is_any({",", "{"}))
    return in_initialiser(within_reach(code.subspan(at)));
  if (token.starts_line && token.indent == 0 && is_c_word(token)) return in_definition(within_reach(code.subspan(at)));
  return std::nullopt;
}

}  // namespace pmu::review::fragment
