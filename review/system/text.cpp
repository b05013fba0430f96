#include "review/system/text.hpp"

#include <fmt/core.h>
#include <llvm/Support/Allocator.h>
#include <llvm/Support/CommandLine.h>
#include <llvm/Support/ConvertUTF.h>
#include <llvm/Support/StringSaver.h>

#include <charconv>
#include <cstring>

namespace pmu::review {
namespace {

constexpr std::string_view white_space = " \t\r\n\f\v";

bool steers_terminal(llvm::UTF32 point) {
  const bool control = (point < 0x20 && point != '\t' && point != '\n') || (point >= 0x7f && point < 0xa0);
  const bool reorders_text = (point >= 0x202a && point <= 0x202e) || (point >= 0x2066 && point <= 0x2069);
  return control || reorders_text;
}

}  // namespace

std::vector<std::string_view> split(std::string_view text, char separator) {
  std::vector<std::string_view> pieces;
  while (!text.empty()) {
    const std::size_t end = std::min(text.find(separator), text.size());
    pieces.push_back(text.substr(0, end));
    text.remove_prefix(std::min(end + 1, text.size()));
  }
  return pieces;
}

std::vector<std::string_view> words_of(std::string_view text) {
  std::vector<std::string_view> words;
  for (std::size_t start = 0; (start = text.find_first_not_of(white_space, start)) != std::string_view::npos;) {
    words.push_back(text.substr(start, text.find_first_of(white_space, start) - start));
    start += words.back().size();
  }
  return words;
}

std::vector<std::string> shell_words(std::string_view text) {
  llvm::BumpPtrAllocator memory;
  llvm::StringSaver saver(memory);
  llvm::SmallVector<const char*> words;
  llvm::cl::TokenizeGNUCommandLine(text, saver, words);
  return {words.begin(), words.end()};
}

std::string_view trimmed(std::string_view text) { return llvm::StringRef(text).trim(); }

std::string replaced(std::string_view text, std::string_view pattern, std::string_view replacement) {
  std::string result;
  for (std::size_t at = 0; (at = text.find(pattern)) != std::string_view::npos;) {
    result.append(text.substr(0, at)).append(replacement);
    text.remove_prefix(at + pattern.size());
  }
  return result.append(text);
}

std::string lower_case(std::string_view text) { return llvm::StringRef(text).lower(); }

bool contains(std::string_view text, std::string_view part) {
  return part.empty() || (!text.empty() && memmem(text.data(), text.size(), part.data(), part.size()) != nullptr);
}

bool consume(std::string_view& text, std::string_view prefix) {
  if (!text.starts_with(prefix)) return false;
  text.remove_prefix(prefix.size());
  return true;
}

bool consume_number(std::string_view& text, unsigned& number) {
  constexpr unsigned largest = 100'000'000;
  const auto [end, failure] = std::from_chars(text.data(), text.data() + text.size(), number);
  text.remove_prefix(static_cast<std::size_t>(end - text.data()));
  return failure == std::errc() && number <= largest;
}

std::string some_of(std::vector<std::string> items, std::size_t most) {
  const std::size_t others = items.size() - std::min(most, items.size());
  items.resize(items.size() - others);
  return joined(items, ", ") + (others == 0 ? "" : fmt::format(" and {} more", others));
}

std::string printable(std::string_view text) {
  std::string result;
  while (!text.empty()) {
    const auto* const start = reinterpret_cast<const llvm::UTF8*>(text.data());
    const llvm::UTF8* next = start;
    llvm::UTF32 point = 0;
    const bool valid =
        llvm::convertUTF8Sequence(&next, start + text.size(), &point, llvm::strictConversion) == llvm::conversionOK;
    const std::size_t size = valid ? static_cast<std::size_t>(next - start) : 1;
    if (valid && !steers_terminal(point)) {
      result += text.substr(0, size);
    } else {
      result +=
          point > 0xff && valid ? fmt::format("\\u{:04x}", point) : fmt::format("\\x{:02x}", valid ? point : *start);
    }
    text.remove_prefix(size);
  }
  return result;
}

std::string quoted_line(std::string_view line) {
  constexpr std::size_t longest = 90;
  line = trimmed(line);
  return '"' + printable(line.substr(0, longest)) + (line.size() > longest ? "...\"" : "\"");
}

std::string counted(std::size_t count, std::string_view noun) {
  return fmt::format("{} {}{}", count, noun, count == 1 ? "" : noun.ends_with("ch") ? "es" : "s");
}

}  // namespace pmu::review
