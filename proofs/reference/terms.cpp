#include "proofs/reference/terms.hpp"

#include <algorithm>
#include <charconv>
#include <sstream>
#include <stdexcept>

namespace pmu::proofs {

u64 parse_number(std::string_view text, std::string_view what) {
  if (text == "true" || text == "false") return text == "true" ? 1 : 0;
  const bool negative = text.starts_with('-');
  std::string_view digits = text.substr(negative ? 1 : 0);
  const int base = digits.starts_with("0x") || digits.starts_with("0X") ? 16 : digits.starts_with("0b") ? 2 : 10;
  digits.remove_prefix(base == 10 ? 0 : 2);
  u64 value = 0;
  const auto [end, error] = std::from_chars(digits.begin(), digits.end(), value, base);
  if (error != std::errc() || end != digits.end() || (negative && value > u64{1} << 63U)) {
    throw std::runtime_error(std::string(what) + ": '" + std::string(text) + "' is not a number of 64 bits");
  }
  return negative ? -value : value;
}

std::string hexadecimal(u64 value) {
  char digits[16];
  return "0x" + std::string(digits, std::to_chars(std::begin(digits), std::end(digits), value, 16).ptr);
}

std::vector<std::pair<std::string, u64>> parse_terms(const std::vector<std::string>& arguments) {
  std::vector<std::pair<std::string, u64>> terms;
  for (std::string argument : arguments) {
    std::erase(argument, ' ');
    std::istringstream pieces(argument);
    for (std::string term; std::getline(pieces, term, ',');) {
      if (term.empty()) continue;
      const std::size_t equals = term.find('=');
      const std::string name = term.substr(0, equals);
      if (std::ranges::count(terms, name, [](const auto& known) { return known.first; }) != 0) {
        throw std::runtime_error("'" + name + "' is given twice");
      }
      terms.emplace_back(name, equals == std::string::npos ? 1 : parse_number(term.substr(equals + 1), name));
    }
  }
  return terms;
}

}  // namespace pmu::proofs
