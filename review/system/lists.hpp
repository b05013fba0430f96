#pragma once

#include <algorithm>
#include <cstdint>
#include <utility>
#include <vector>

namespace pmu::review {

/// Appends `item` unless it is there, and gives its index.
template <class Item>
std::size_t add_once(std::vector<Item>& list, const std::type_identity_t<Item>& item) {
  const auto index = static_cast<std::size_t>(std::ranges::find(list, item) - list.begin());
  if (index == list.size()) list.push_back(item);
  return index;
}

/// The index pairs of a longest common subsequence of two lists. Its cost is the product of the sizes,
/// and one size must be below 2^16.
template <class List, class Alike>
std::vector<std::pair<std::size_t, std::size_t>> common_subsequence(const List& a, const List& b, const Alike& alike) {
  std::vector<std::vector<std::uint16_t>> longest(a.size() + 1, std::vector<std::uint16_t>(b.size() + 1));
  for (std::size_t i = a.size(); i-- > 0;) {
    for (std::size_t j = b.size(); j-- > 0;) {
      longest[i][j] = alike(a[i], b[j]) ? static_cast<std::uint16_t>(longest[i + 1][j + 1] + 1)
                                        : std::max(longest[i + 1][j], longest[i][j + 1]);
    }
  }
  std::vector<std::pair<std::size_t, std::size_t>> pairs;
  for (std::size_t i = 0, j = 0; i < a.size() && j < b.size();) {
    if (alike(a[i], b[j])) {
      pairs.emplace_back(i++, j++);
    } else {
      ++(longest[i + 1][j] > longest[i][j + 1] ? i : j);
    }
  }
  return pairs;
}

}  // namespace pmu::review
