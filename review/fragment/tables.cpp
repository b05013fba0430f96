#include "review/fragment/tables.hpp"

#include <algorithm>
#include <cctype>
#include <cstdlib>

namespace pmu::review::fragment {
namespace {

/// The initialisers at any depth, in order.
std::vector<TokenSpan> entries_of(TokenSpan tokens) {
  std::vector<TokenSpan> entries;
  for (std::size_t start = 0; start < tokens.size();) {
    const std::size_t end = find_outside_brackets(tokens, start, {",", "{", "}"});
    if (end > start) entries.push_back(tokens.subspan(start, end - start));
    start = end + 1;
  }
  return entries;
}

std::string braces_of(TokenSpan tokens) {
  std::string braces;
  std::size_t entries = 0;
  for (std::size_t at = 0; (at = find_outside_brackets(tokens, at, {",", "{", "}"})) < tokens.size(); ++at) {
    if (at != 0 && !tokens[at - 1].is_any({",", "{", "}"})) ++entries;
    if (!tokens[at].is(",")) braces += std::to_string(entries) + tokens[at].text;
  }
  return braces;
}

bool is_macro_call(TokenSpan tokens) {
  return tokens.size() > 2 && std::isupper(static_cast<unsigned char>(tokens[0].text[0])) != 0 && tokens[1].is("(") &&
         closing(tokens, 1) + 1 == tokens.size();
}

void pair_values(const std::string& what, TokenSpan before, TokenSpan after, std::vector<ValueChange>& changes) {
  if (same_text(before, after)) return;
  const bool one_macro = is_macro_call(before) && is_macro_call(after) && before[0].is(after[0].text);
  const auto old_arguments =
      one_macro ? split_at_commas(before.subspan(2, before.size() - 3)) : std::vector<TokenSpan>();
  const auto new_arguments = one_macro ? split_at_commas(after.subspan(2, after.size() - 3)) : std::vector<TokenSpan>();
  if (!one_macro || old_arguments.size() != new_arguments.size() || before[0].text.starts_with("GENMASK")) {
    changes.push_back({what, {before.begin(), before.end()}, {after.begin(), after.end()}});
    return;
  }
  for (std::size_t index = 0; index < old_arguments.size(); ++index) {
    const std::string argument = "argument " + std::to_string(index + 1) + " of " + before[0].text;
    pair_values(argument, old_arguments[index], new_arguments[index], changes);
  }
}

/// The length of ".member =" or "[index] =".
std::size_t designator_length(TokenSpan entry) {
  return entry[0].is_any({".", "["}) ? std::min(find_outside_brackets(entry, 0, {"="}) + 1, entry.size()) : 0;
}

bool is_zero(const Token& token) {
  return token.is_any({"NULL", "false"}) ||
         (token.kind == Token::Kind::number && std::strtoull(token.text.c_str(), nullptr, 0) == 0);
}

/// The entries of `longer` that `shorter` lacks, which must have no others.
std::vector<TokenSpan> extra_entries(const std::vector<TokenSpan>& longer, const std::vector<TokenSpan>& shorter) {
  std::vector<TokenSpan> extra;
  std::size_t matched = 0;
  for (const TokenSpan entry : longer) {
    if (matched < shorter.size() && same_text(entry, shorter[matched])) {
      ++matched;
    } else if (const TokenSpan value = entry.subspan(designator_length(entry));
               value.size() == 1 && is_zero(value[0])) {
      throw Unreadable("an entry of zero comes or goes, which matters only if the table's length does");
    } else {
      extra.push_back(entry);
    }
  }
  if (matched != shorter.size()) throw Unreadable("its entries are rearranged");
  return extra;
}

}  // namespace

bool ValueChange::is_text() const {
  const auto is_string = [](const Tokens& tokens) { return tokens.size() == 1 && tokens[0].text.starts_with('"'); };
  return is_string(before) && is_string(after);
}

std::vector<ValueChange> value_changes(const Item& before, const Item& after) {
  TokenSpan old_tokens = before.body[0].tokens;
  TokenSpan new_tokens = after.body[0].tokens;
  if (!same_text(before.head, after.head)) throw Unreadable("its declaration changes");
  if (token_at(old_tokens, 0).is("static") && token_at(new_tokens, 0).is("static")) {
    old_tokens = old_tokens.subspan(1);
    new_tokens = new_tokens.subspan(1);
  }
  const std::vector<TokenSpan> old_entries = entries_of(old_tokens);
  const std::vector<TokenSpan> new_entries = entries_of(new_tokens);
  std::vector<ValueChange> changes;
  if (old_entries.size() != new_entries.size()) {
    const bool grows = old_entries.size() < new_entries.size();
    for (const TokenSpan entry :
         grows ? extra_entries(new_entries, old_entries) : extra_entries(old_entries, new_entries)) {
      ValueChange& change = changes.emplace_back(ValueChange{"an entry"});
      append(grows ? change.after : change.before, entry);
    }
    return changes;
  }
  if (braces_of(old_tokens) != braces_of(new_tokens)) throw Unreadable("its entries are regrouped");
  const bool reordered = std::ranges::is_permutation(old_entries, new_entries, same_text);
  for (std::size_t index = 0; index < old_entries.size(); ++index) {
    const TokenSpan old_entry = old_entries[index];
    const TokenSpan new_entry = new_entries[index];
    if (same_text(old_entry, new_entry)) continue;
    const std::size_t length = designator_length(old_entry);
    if (reordered || length != designator_length(new_entry) ||
        !same_text(old_entry.first(length), new_entry.first(length))) {
      throw Unreadable("its entries are rearranged");
    }
    pair_values(length == 0 ? "an entry" : spelled(old_entry.first(length - 1)), old_entry.subspan(length),
                new_entry.subspan(length), changes);
  }
  return changes;
}

}  // namespace pmu::review::fragment
