#include "review/fragment/changes.hpp"

#include <algorithm>

namespace pmu::review::fragment {
namespace {

bool is_unchanged(const Item& before, const Item& after) {
  return same_text(before.head, after.head) && before.has_end == after.has_end &&
         std::ranges::equal(before.body, after.body, same_text, &Stretch::tokens, &Stretch::tokens);
}

/// The names and numbers on the item's changed lines.
std::set<std::string> changed_words(const std::optional<Item>& item) {
  std::set<std::string> words;
  for (const Token& token : item ? item->all_tokens() : Tokens()) {
    const bool telling = token.kind != Token::Kind::punctuation && !token.is_any({"0", "1", "if", "else", "return"});
    if (token.changed && telling) words.insert(token.text);
  }
  return words;
}

std::set<std::string> words_only_in(const std::optional<Item>& item, const std::optional<Item>& opposite) {
  std::set<std::string> words = changed_words(item);
  for (const std::string& word : changed_words(opposite)) words.erase(word);
  return words;
}

bool is_changed_function(const Change& change) {
  return change.is_paired() && change.item().kind == Item::Kind::function;
}

}  // namespace

Tokens Change::new_words() const {
  std::set<std::string> seen{item().name};
  for (const Token& token : before ? before->all_tokens() : Tokens()) seen.insert(token.text);
  Tokens words;
  for (const Token& token : after ? after->all_tokens() : Tokens()) {
    if (seen.insert(token.text).second) words.push_back(token);
  }
  return words;
}

void add_changes(const std::vector<Item>& before, const std::vector<Item>& after, std::vector<Change>& changes) {
  std::multimap<std::pair<Item::Kind, std::string>, const Item*> unpaired;
  for (const Item& item : after) unpaired.emplace(std::pair(item.kind, item.key), &item);
  std::set<const Item*> paired;
  for (const Item& item : before) {
    const auto [first, last] = unpaired.equal_range({item.kind, item.key});
    if (first == last) {
      changes.push_back({.before = item});
      continue;
    }
    const Item& counterpart = *first->second;
    paired.insert(&counterpart);
    unpaired.erase(first);
    // Where a directive stands decides what it governs.
    const bool moved = item.kind == Item::Kind::directive && any_changed(item.body[0].tokens) &&
                       !contains(item.body[0].tokens, "include");
    if (is_unchanged(item, counterpart) && !moved) continue;
    Change& change = changes.emplace_back(Change{item, counterpart});
    mark_novel(*change.before, *change.after);
  }
  for (const Item& item : after) {
    if (!paired.contains(&item)) changes.push_back({.after = item});
  }
}

bool mentioned_elsewhere(const std::string& word, const Change& own, const std::vector<Change>& changes) {
  return std::ranges::any_of(changes, [&](const Change& change) {
    return &change != &own &&
           (changed_words(change.before).contains(word) || changed_words(change.after).contains(word));
  });
}

std::set<std::string> reshaped_names(const Change& own, const std::vector<Change>& changes) {
  std::set<std::string> names;
  for (const Change& change : changes) {
    if (&change == &own) continue;
    if (change.item().kind == Item::Kind::declaration) {
      names.merge(changed_words(change.before));
      names.merge(changed_words(change.after));
    } else if (change.item().kind != Item::Kind::macro || !change.item().whole()) {
      names.insert(change.item().name);
    }
  }
  return names;
}

std::string moved_word(const Change& own, const std::vector<Change>& changes) {
  const std::set<std::string> lost = words_only_in(own.before, own.after);
  const std::set<std::string> gained = words_only_in(own.after, own.before);
  for (const Change& change : changes) {
    if (&change == &own || !is_changed_function(change)) continue;
    for (const std::string& word : words_only_in(change.after, change.before)) {
      if (lost.contains(word)) return word;
    }
    for (const std::string& word : words_only_in(change.before, change.after)) {
      if (gained.contains(word)) return word;
    }
  }
  return "";
}

}  // namespace pmu::review::fragment
