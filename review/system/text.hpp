// Small operations on text.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace pmu::review {

/// The pieces between separators. A separator at the very end starts no further piece.
std::vector<std::string_view> split(std::string_view text, char separator);
inline std::vector<std::string_view> lines_of(std::string_view text) { return split(text, '\n'); }
/// The runs of characters between white space.
std::vector<std::string_view> words_of(std::string_view text);
/// Splits as a shell would, undoing quotes and backslashes.
std::vector<std::string> shell_words(std::string_view text);

std::string_view trimmed(std::string_view text);
std::string replaced(std::string_view text, std::string_view pattern, std::string_view replacement);
std::string lower_case(std::string_view text);
bool contains(std::string_view text, std::string_view part);
/// Removes `prefix` if it is there, and tells whether it was.
bool consume(std::string_view& text, std::string_view prefix);
/// Likewise for a decimal number of up to 100 million.
bool consume_number(std::string_view& text, unsigned& number);

constexpr bool is_digit(char c) { return c >= '0' && c <= '9'; }
constexpr bool is_word_character(char c) {
  return is_digit(c) || (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || c == '_';
}

template <class Range>
std::string joined(const Range& pieces, std::string_view separator) {
  std::string text;
  std::string_view before;
  for (const auto& piece : pieces) {
    text.append(before).append(piece);
    before = separator;
  }
  return text;
}

/// "a, b and 3 more"
std::string some_of(std::vector<std::string> items, std::size_t most);

/// Valid UTF-8 that cannot steer a terminal: control characters but tab and newline are spelled out, as in "\x1b".
std::string printable(std::string_view text);
/// The start of a stranger's line, printable and in quotes, for a message.
std::string quoted_line(std::string_view line);
/// "1 file", "2 files".
std::string counted(std::size_t count, std::string_view noun);

}  // namespace pmu::review
