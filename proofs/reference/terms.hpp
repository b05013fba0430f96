// The "name=value" terms of a command line.
#pragma once

#include <functional>
#include <pmu/word.hpp>
#include <string>
#include <vector>

namespace pmu::proofs {

/// Decimal, 0x, 0b, "true" or "false". A negative number stands for its two's complement. Anything else is an error.
u64 parse_number(std::string_view text, std::string_view what);

/// "0x1c0"
std::string hexadecimal(u64 value);

/// Splits at commas too. As in perf, a name alone means 1. A name given twice is an error.
std::vector<std::pair<std::string, u64>> parse_terms(const std::vector<std::string>& arguments);

/// "a, b, c", from what `name_of` gives for each item.
template <class Range, class Name>
std::string listed(const Range& items, Name name_of) {
  std::string text;
  for (const auto& item : items) text.append(text.empty() ? "" : ", ").append(std::invoke(name_of, item));
  return text;
}

}  // namespace pmu::proofs
