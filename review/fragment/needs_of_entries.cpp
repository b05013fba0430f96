// The type of a table's entry is not shown, so only a number is sure to fit in place of a number.
#include <algorithm>

#include "review/fragment/needs.hpp"
#include "review/fragment/syntax.hpp"
#include "review/fragment/tables.hpp"

namespace pmu::review::fragment {
namespace {

/// Numbers and constants, such as "BIT(3) | MASK".
bool is_arithmetic(TokenSpan value, const Definitions& definitions) {
  for (std::size_t at = 0; at < value.size(); ++at) {
    const Token& token = value[at];
    const Item* definition = definitions.first_of(token.text);
    if (definition != nullptr && is_built_in(*definition)) continue;
    const bool is_call = token.is_name() && token_at(value, at + 1).is("(");
    if (token.kind == Token::Kind::quoted || is_call || (is_plain_name(token) && !is_c_word(token))) return false;
  }
  return !value.empty();
}

}  // namespace

Needs needs_of_entries(const Item& before, const Item& after, const Definitions& definitions) {
  const Tokens old_tokens = before.all_tokens();
  const auto is_known = [&](const Token& token) {
    return !token.is_name() || is_c_word(token) || definitions.has(token.text) || contains(old_tokens, token.text);
  };
  Needs needs;
  for (const ValueChange& value : value_changes(before, after)) {
    const bool stays_number = is_arithmetic(value.before, definitions) && is_arithmetic(value.after, definitions) &&
                              std::ranges::all_of(value.after, is_known);
    if (!value.after.empty() && !stays_number && !value.is_text())
      needs.push_back(spelled(value.after) + " fits as " + value.what);
  }
  return needs;
}

}  // namespace pmu::review::fragment
