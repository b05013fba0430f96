#include <algorithm>
#include <cstdlib>

#include "review/fragment/needs.hpp"
#include "review/fragment/syntax.hpp"
#include "review/system/lists.hpp"

namespace pmu::review::fragment {
namespace {

/// Whether the kernel has the compiler test something here that may fail.
bool is_assertion(const Token& name, TokenSpan between_brackets) {
  if (name.text.find("BUILD_BUG") != std::string::npos || name.text.starts_with("compiletime_assert") ||
      name.is_any({"static_assert", "_Static_assert", "container_of", "list_entry", "hlist_entry", "hlist_entry_safe"}))
    return true;
  if (!name.text.starts_with("FIELD_") && !name.text.starts_with("GENMASK")) return false;
  const std::vector<TokenSpan> arguments = split_at_commas(between_brackets);
  if (arguments.size() < 2) return false;
  // A field's mask must be a constant, and a mask's high bit not below its low one.
  if (name.text.starts_with("FIELD_")) return std::ranges::any_of(arguments[0], is_plain_name);
  const auto is_number = [](TokenSpan each) { return each.size() == 1 && each[0].kind == Token::Kind::number; };
  const auto number = [&](std::size_t index) { return std::strtoull(arguments[index][0].text.c_str(), nullptr, 0); };
  return std::ranges::all_of(arguments, is_number) && number(0) < number(1);
}

std::set<std::string> assertions_in(TokenSpan tokens) {
  std::set<std::string> found;
  for (std::size_t at = 0; at + 1 < tokens.size(); ++at) {
    if (!tokens[at].is_name() || !tokens[at + 1].is("(")) continue;
    const TokenSpan rest = within_reach(tokens.subspan(at));
    const std::size_t end = closing(rest, 1);
    if (is_assertion(rest[0], rest.subspan(2, end - 2)))
      found.insert(spelled(rest.first(std::min(end + 1, rest.size()))));
  }
  return found;
}

/// The names of the old code that a new "const" stands before.
std::vector<std::string> made_constant(TokenSpan tokens) {
  std::vector<std::string> names;
  for (std::size_t at = 0; at < tokens.size(); ++at) {
    if (!tokens[at].novel || !tokens[at].is("const")) continue;
    const TokenSpan rest = within_reach(tokens.subspan(at));
    const Token& last = rest[find_outside_brackets(rest, 0, {"=", ";", ",", "[", ")"}) - 1];
    if (!last.novel) names.push_back(last.text);
  }
  return names;
}

}  // namespace

Needs needs_as_written(const Change& change, const Definitions& definitions) {
  Needs needs;
  if (!change.after) {
    if (definitions.first_of(change.before->name) == nullptr) needs.push_back(unused(change.before->name));
    return needs;
  }
  const Item& item = *change.after;
  const Tokens tokens = item.all_tokens();
  const Tokens old_tokens = change.before ? change.before->all_tokens() : Tokens();
  const std::set<std::string> old_assertions = assertions_in(old_tokens);
  for (const std::string& assertion : assertions_in(tokens)) {
    if (!old_assertions.contains(assertion)) needs.push_back("the assertion in " + assertion + " holds");
  }
  // A macro's names are looked up where it is used.
  if (item.kind == Item::Kind::macro) return needs;
  std::set<std::string> seen{item.name};
  for (const Token& token : old_tokens) seen.insert(token.text);
  for (const std::string& name : made_constant(tokens)) needs.push_back(name + " may be const");
  for (const Token& token : tokens) {
    if (!token.is_name() || is_c_word(token) || !seen.insert(token.text).second) continue;
    const Item* definition = definitions.first_of(token.text);
    if (definition == nullptr ? item.kind != Item::Kind::function
                              : definition->path == item.path && definition->line > token.line)
      needs.push_back(token.text + (definition == nullptr ? " is declared" : " is declared before its use"));
  }
  return needs;
}

}  // namespace pmu::review::fragment
