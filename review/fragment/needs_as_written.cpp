// The needs of assertions, qualifiers and labels, which the rebuilt code does not keep as they are written.
#include <algorithm>

#include "review/fragment/needs.hpp"
#include "review/fragment/syntax.hpp"

namespace pmu::review::fragment {
namespace {

/// Whether the kernel has the compiler test something here that may fail.
bool is_assertion(const Token& name, TokenSpan between_brackets) {
  if (name.text.find("BUILD_BUG") != std::string::npos || name.text.starts_with("compiletime_assert") ||
      name.is_any({"static_assert", "_Static_assert", "container_of", "list_entry", "hlist_entry", "hlist_entry_safe"}))
    return true;
  // A field's mask must be a constant.
  return name.text.starts_with("FIELD_") &&
         std::ranges::any_of(between_brackets.first(find_outside_brackets(between_brackets, 0, {","})), is_plain_name);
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

bool is_assigned(TokenSpan tokens, const std::string& name) {
  for (std::size_t at = 0; at < tokens.size(); ++at) {
    const Token& next = token_at(tokens, at + 1);
    if (tokens[at].is(name) &&
        (next.assigns() || next.is_any({"++", "--"}) || token_at(tokens, at - 1).is_any({"++", "--", "&"})))
      return true;
  }
  return false;
}

/// `tokens` start at a "const" that the old code lacks.
void add_need_of_const(TokenSpan tokens, const Change& change, Needs& needs) {
  const std::size_t end = find_outside_brackets(within_reach(tokens), 0, {"=", ";", ",", "[", ")"});
  const Token& name = tokens[end - 1];
  const bool leads_on = contains(tokens.first(end), "*") || token_at(tokens, end).is("[");
  const bool is_old = change.before && !name.novel;
  if ((is_old && (leads_on || !change.after->whole())) || (!leads_on && is_assigned(tokens.subspan(end), name.text)))
    needs.push_back("nothing writes to " + name.text);
}

std::size_t times_given(TokenSpan tokens, TokenSpan label) {
  std::size_t times = 0;
  for (std::size_t at = 0; at + label.size() <= tokens.size(); ++at)
    times += same_text(tokens.subspan(at, label.size()), label) ? 1U : 0U;
  return times;
}

void add_needs_of_statements(const Change& change, TokenSpan tokens, Needs& needs) {
  for (std::size_t at = 0; at < tokens.size(); ++at) {
    if (change.before && !tokens[at].novel) continue;
    const TokenSpan rest = tokens.subspan(at);
    if (rest[0].is("const")) add_need_of_const(rest, change, needs);
    if (rest[0].is("fallthrough") && !token_at(rest, 2).is_any({"case", "default"}))
      needs.emplace_back("a case follows 'fallthrough'");
    if (token_at(rest, 1).is(":") && token_at(tokens, at - 1).is("case") && change.after->body.size() > 1 &&
        times_given(tokens, tokens.subspan(at - 1, 3)) > 1)
      needs.push_back("the cases of " + rest[0].text + " are in different switches");
  }
}

}  // namespace

Needs needs_as_written(const Change& change) {
  Needs needs;
  if (!change.after) return needs;
  const Tokens tokens = change.after->all_tokens();
  const std::set<std::string> old_assertions = assertions_in(change.before ? change.before->all_tokens() : Tokens());
  for (const std::string& assertion : assertions_in(tokens)) {
    if (!old_assertions.contains(assertion)) needs.push_back("the assertion in " + assertion + " holds");
  }
  if (change.after->kind == Item::Kind::function) add_needs_of_statements(change, tokens, needs);
  return needs;
}

}  // namespace pmu::review::fragment
