// The items that a patch changes, paired across its two sides, and how they bear on one another.
#pragma once

#include <optional>
#include <set>

#include "review/fragment/assemble.hpp"

namespace pmu::review::fragment {

/// At least one side has the item.
struct Change {
  std::optional<Item> before;
  std::optional<Item> after;

  const Item& item() const { return after ? *after : *before; }
  bool is_paired() const { return before && after; }
  /// The first of each token that only the new side has, but for its own name.
  Tokens new_words() const;
};

/// Adds the items of one file that are not the same on both sides.
void add_changes(const std::vector<Item>& before, const std::vector<Item>& after, std::vector<Change>& changes);

/// Whether a changed line outside `own` has this word.
bool mentioned_elsewhere(const std::string& word, const Change& own, const std::vector<Change>& changes);

/// The names that changed declarations and partly shown functions define anew.
std::set<std::string> reshaped_names(const Change& own, const std::vector<Change>& changes);

/// A word that one function loses and another gains, which suggests that code moved between them. Or "".
std::string moved_word(const Change& own, const std::vector<Change>& changes);

}  // namespace pmu::review::fragment
