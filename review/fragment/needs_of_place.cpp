// The needs that follow from where a definition stands in its file, or no longer does.
#include <algorithm>

#include "review/fragment/needs.hpp"

namespace pmu::review::fragment {
namespace {

/// For each item whose first line is changed, how many unchanged lines of the file are above it.
std::map<std::string, std::size_t> places_of(const std::vector<Item>& items, const FileChange& file, Side side) {
  std::vector<unsigned> changed;
  for (const Hunk& hunk : file.hunks) {
    for (const Line& line : lines_on(hunk, side)) {
      if (line.changed) changed.push_back(line.number);
    }
  }
  std::map<std::string, std::size_t> places;
  for (const Item& item : items) {
    const auto found = std::ranges::lower_bound(changed, item.line);
    if (item.has_start && !item.name.empty() && found != changed.end() && *found == item.line)
      places[item.name] = item.line - static_cast<std::size_t>(found - changed.begin());
  }
  return places;
}

}  // namespace

Needs needs_of_moves(const FileChange& file, const BySide<std::vector<Item>>& items) {
  const auto before = places_of(items[0], file, Side::before);
  Needs needs;
  for (const auto& [name, place] : places_of(items[1], file, Side::after)) {
    if (before.contains(name) && before.at(name) != place)
      needs.push_back(name + " still follows what it uses, and comes before its users");
  }
  return needs;
}

Needs needs_of_place(const Change& change, const Definitions& definitions) {
  const Item& item = change.item();
  const Item* first = definitions.first_of(item.name);
  if (!change.after) return first == nullptr ? Needs{unused(item.name)} : Needs();
  // A macro's names are looked up where it is used.
  if (item.kind == Item::Kind::macro) return {};
  Needs needs;
  if (!change.before && first != nullptr && first->kind == item.kind &&
      (first->path != item.path || first->line != item.line))
    needs.push_back(item.name + " is defined only once");
  for (const Token& token : change.new_words()) {
    const Item* definition = definitions.first_of(token.text);
    if (definition != nullptr && definition->path == item.path && definition->line > token.line)
      needs.push_back(token.text + " is declared before its use");
  }
  return needs;
}

}  // namespace pmu::review::fragment
