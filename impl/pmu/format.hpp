// The format strings with which sysfs advertises an event's fields, such as "config:0-7,32-35".
#pragma once

#include <optional>
#include <pmu/word.hpp>
#include <string_view>

namespace pmu {

/// The words of perf_event_attr that hold fields.
inline constexpr std::string_view config_names[] = {"config", "config1", "config2", "config3", "config4"};
inline constexpr unsigned config_words = std::size(config_names);

/// Where a field lies. Its lowest bit goes in the mask's lowest, whatever order the ranges were written in.
struct Format {
  unsigned word = 0;  ///< an index into `config_names`
  u64 mask = 0;

  constexpr bool operator==(const Format&) const = default;
};

namespace detail {

/// Reads a text from its front. Blanks between tokens do not count.
struct Scanner {
  std::string_view rest;

  constexpr bool at_end() {
    while (rest.starts_with(' ') || rest.starts_with('\t') || rest.starts_with('\r') || rest.starts_with('\n')) {
      rest.remove_prefix(1);
    }
    return rest.empty();
  }

  constexpr bool take(std::string_view token) {
    if (at_end() || !rest.starts_with(token)) return false;
    rest.remove_prefix(token.size());
    return true;
  }

  constexpr std::optional<unsigned> take_bit_index() {
    std::optional<unsigned> index;
    for (at_end(); !rest.empty() && rest[0] >= '0' && rest[0] <= '9'; rest.remove_prefix(1)) {
      index = index.value_or(0) * 10 + static_cast<unsigned>(rest[0] - '0');
      if (*index > 63) return std::nullopt;
    }
    return index;
  }
};

}  // namespace detail

/// Nothing if the text is malformed, names a bit above 63, or has a range that runs backward.
constexpr std::optional<Format> parse_format(std::string_view text) {
  for (unsigned word = 0; word < config_words; ++word) {
    detail::Scanner scanner{text};
    if (!scanner.take(config_names[word]) || !scanner.take(":")) continue;
    u64 mask = 0;
    do {
      const std::optional<unsigned> low = scanner.take_bit_index();
      const std::optional<unsigned> high = scanner.take("-") ? scanner.take_bit_index() : low;
      if (!low || !high || *high < *low) return std::nullopt;
      mask |= (~u64{0} << *low) & (~u64{0} >> (63 - *high));
    } while (scanner.take(","));
    if (scanner.at_end()) return Format{word, mask};
  }
  return std::nullopt;
}

}  // namespace pmu
