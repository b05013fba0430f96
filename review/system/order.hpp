#pragma once

#include <functional>
#include <map>
#include <vector>

namespace pmu::review {

/// A stable sort. Clang 19 warns of a deprecated call inside libstdc++ 12's own.
template <class Item, class Key>
void order_by(std::vector<Item>& items, const Key& key) {
  std::multimap<std::decay_t<std::invoke_result_t<Key, Item&>>, Item> sorted;
  for (Item& item : items) {
    const auto rank = std::invoke(key, item);
    sorted.emplace(rank, std::move(item));
  }
  items.clear();
  for (auto& entry : sorted) items.push_back(std::move(entry.second));
}

}  // namespace pmu::review
