#include <fmt/core.h>

#include <algorithm>
#include <regex>

#include "review/fragment/syntax.hpp"

namespace pmu::review::fragment {
namespace {

constexpr std::size_t fewest_words = 4;
constexpr std::size_t longest_number = 100;

bool is_open_quote(const Token& token) {
  return token.kind == Token::Kind::quoted && (token.text.size() == 1 || token.text.back() != token.text.front());
}

/// The parts of a floating number are not judged.
bool is_bad_number(TokenSpan code, std::size_t at) {
  static const std::regex right("(0x[0-9a-f]+|0b[01]+|0[0-7]*|[1-9][0-9]*)(ul{0,2}|l{1,2}u?)?|[0-9]+e.*|0x.+p.*",
                                std::regex::icase);
  const Token& token = code[at];
  return token.kind == Token::Kind::number && !token_at(code, at - 1).is(".") && !token_at(code, at + 1).is(".") &&
         token.text.size() <= longest_number && !std::regex_match(token.text, right);
}

/// The dashes and quotes that a mail program puts in place of C's. Each of their three bytes is a token.
bool starts_typographic_mark(TokenSpan code) {
  const std::string mark = code[0].text + token_at(code, 1).text + token_at(code, 2).text;
  return (mark >= "\u2010" && mark <= "\u201f") || mark == "\u2212";
}

}  // namespace

bool is_plain_name(const Token& token) {
  return token.is_name() && !token.is_keyword() && !token.text.starts_with("__") &&
         std::ranges::none_of(token.text, [](char c) { return c >= 'A' && c <= 'Z'; });
}

bool is_c_word(const Token& token) {
  return token.is_type_word() || token.is_qualifier() || token.is_tag_word() || token.is_any({"sizeof", "asm", "case"});
}

bool starts_prose(TokenSpan code) {
  return code.size() >= fewest_words && code[0].line == code[fewest_words - 1].line &&
         std::ranges::all_of(code.first(fewest_words), [](const Token& token) {
           return token.is_name() && !token.is_keyword() && !token.text.starts_with("__") && !is_c_word(token);
         });
}

std::string foreign_word(TokenSpan code, std::size_t at) {
  const Token& token = code[at];
  if (is_open_quote(token)) return "a quote is not closed";
  if (is_bad_number(code, at)) return fmt::format("'{}' is no number", token.text);
  if (starts_typographic_mark(code.subspan(at))) return "a typographic dash or quote is no C";
  if (token.is("#") && token.starts_line) return fmt::format("'#{}' is no directive", token_at(code, at + 1).text);
  if (token.is_any({"@", "`"}) && token.follows_space) return fmt::format("'{}' is no C", token.text);
  const Token& previous = token_at(code, at - 1);
  const bool starts_statement = token.indent != 0 && (previous.is_any({";", "{", "}", ")", "else"}) ||
                                                      (previous.is("*") && previous.starts_line));
  if (starts_statement && is_plain_name(token) && starts_prose(code.subspan(at)))
    return fmt::format("'{}' is no C", spelled(code.subspan(at, fewest_words)));
  return "";
}

}  // namespace pmu::review::fragment
