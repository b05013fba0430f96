#include "review/fragment/token.hpp"

#include <algorithm>
#include <array>

#include "review/kernel/tokens.hpp"
#include "review/system/text.hpp"

namespace pmu::review::fragment {
namespace {

constexpr std::array long_operators = {"<<=", ">>=", "..", "...", "->", "++", "--", "<<", ">>", "<=", ">=", "==",
                                       "!=",  "&&",  "||", "+=",  "-=", "*=", "/=", "%=", "&=", "|=", "^=", "##"};

unsigned indent_of(std::string_view text) {
  unsigned columns = 0;
  for (const char c : text.substr(0, text.find_first_not_of(" \t"))) {
    columns = c == '\t' ? (columns / tab_width + 1) * tab_width : columns + 1;
  }
  return columns;
}

Token::Kind kind_of(std::string_view text) {
  if (is_word_character(text[0])) return is_digit(text[0]) ? Token::Kind::number : Token::Kind::name;
  return text[0] == '"' || text[0] == '\'' ? Token::Kind::quoted : Token::Kind::punctuation;
}

/// The lines as one text, in which a comment or a macro that they start or end in is whole.
std::string completed_text(std::span<const Line> lines, bool in_comment) {
  const auto goes_on = [](const Line& line) { return trimmed(line.text).ends_with('\\'); };
  std::string text = goes_on(lines.front()) && !trimmed(lines.front().text).starts_with('#') ? "# \\ " : "";
  if (in_comment) text += "/* ";
  for (const Line& line : lines) text.append(line.text).append("\n");
  return goes_on(lines.back()) ? text + "\\ ;" : text;
}

}  // namespace

bool Token::is_any(std::initializer_list<std::string_view> others) const {
  return std::ranges::find(others, text) != others.end();
}

bool starts_in_comment(std::span<const Line> lines) {
  bool all_starred = true;
  for (const Line& line : lines) {
    const std::size_t opener = std::min(line.text.find("/*"), line.text.find('"'));
    if (line.text.find("*/") < opener) return true;
    const std::string_view text = trimmed(line.text);
    const bool starred = text == "*" || text.starts_with("* ") || text.starts_with("*\t");
    if (starred && all_starred && line.text.find("*/") != std::string_view::npos) return true;
    if (!starred && line.text.find("/*") != std::string_view::npos) return false;
    all_starred = all_starred && starred;
  }
  return all_starred;
}

Tokens lex(std::span<const Line> lines) { return lex(lines, starts_in_comment(lines)); }

Tokens lex(std::span<const Line> lines, bool in_comment) {
  Tokens tokens;
  if (lines.empty()) return tokens;
  unsigned directive = 0;
  for (CToken& mark : c_tokens(completed_text(lines, in_comment))) {
    const Line& line = lines[std::min<std::size_t>(mark.line, lines.size()) - 1];
    if (mark.starts_directive) directive = line.number;
    if (mark.text == "\n") {
      directive = 0;
    } else if (!mark.after_space && std::ranges::count(long_operators, tokens.back().text + mark.text) != 0) {
      tokens.back().text += mark.text;
    } else {
      tokens.push_back({.kind = kind_of(mark.text),
                        .text = std::move(mark.text),
                        .line = line.number,
                        .indent = indent_of(line.text),
                        .directive = directive,
                        .starts_line = tokens.empty() || tokens.back().line != line.number,
                        .follows_space = mark.after_space,
                        .changed = line.changed});
    }
  }
  return tokens;
}

bool ends_in_comment(std::span<const Line> lines) {
  if (lines.empty()) return false;
  const std::string text = completed_text(lines, starts_in_comment(lines));
  return c_tokens(text + "\n;").size() == c_tokens(text).size();
}

Tokens lex(std::string_view text) {
  std::vector<Line> lines;
  for (const std::string_view line : lines_of(text)) lines.push_back({line, static_cast<unsigned>(lines.size() + 1)});
  return lex(lines);
}

Tokens made_up(std::string_view text, const Token& beside) {
  Tokens tokens = lex(text);
  for (Token& token : tokens) {
    token.line = beside.line;
    token.indent = beside.indent;
  }
  return tokens;
}

const Token& token_at(TokenSpan tokens, std::size_t index) {
  static const Token none;
  return index < tokens.size() ? tokens[index] : none;
}

std::size_t closing(TokenSpan tokens, std::size_t open) {
  int depth = 0;
  for (std::size_t at = open; at < tokens.size(); ++at) {
    if (tokens[at].opens()) ++depth;
    if (tokens[at].closes() && --depth == 0) return at;
  }
  return tokens.size();
}

std::size_t find_outside_brackets(TokenSpan tokens, std::size_t start, std::initializer_list<std::string_view> wanted) {
  for (std::size_t at = start; at < tokens.size(); ++at) {
    if (tokens[at].is_any(wanted)) return at;
    if (tokens[at].opens()) at = closing(tokens, at);
  }
  return tokens.size();
}

std::vector<TokenSpan> split_at_commas(TokenSpan tokens) {
  std::vector<TokenSpan> parts;
  for (std::size_t start = 0; !tokens.empty() && start <= tokens.size();) {
    const std::size_t end = find_outside_brackets(tokens, start, {","});
    parts.push_back(tokens.subspan(start, end - start));
    start = end + 1;
  }
  return parts;
}

std::vector<TokenSpan> split_at_directives(TokenSpan tokens) {
  std::vector<TokenSpan> parts;
  for (auto at = tokens.begin(); at != tokens.end(); at += std::ssize(parts.back())) {
    parts.emplace_back(at,
                       std::find_if(at, tokens.end(), [&](const Token& t) { return t.directive != at->directive; }));
  }
  return parts;
}

bool starts_label(TokenSpan tokens, std::size_t at) {
  const Token& token = token_at(tokens, at);
  return token.is_any({"case", "default"}) ||
         (token.is_name() && token_at(tokens, at + 1).is(":") && token.starts_line);
}

bool contains(TokenSpan tokens, std::string_view text) {
  return std::ranges::find(tokens, text, &Token::text) != tokens.end();
}

bool any_changed(TokenSpan tokens) { return std::ranges::any_of(tokens, &Token::changed); }

bool same_text(TokenSpan left, TokenSpan right) {
  return std::ranges::equal(left, right, {}, &Token::text, &Token::text);
}

std::string spelled(TokenSpan tokens) {
  std::string text;
  bool after_word = false;
  for (const Token& token : tokens) {
    const bool word = token.kind != Token::Kind::punctuation;
    if (!text.empty() && (token.follows_space || (word && after_word))) text += ' ';
    text += token.text;
    after_word = word;
  }
  return text;
}

void append(Tokens& tokens, TokenSpan more) { tokens.insert(tokens.end(), more.begin(), more.end()); }

}  // namespace pmu::review::fragment
