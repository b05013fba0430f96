#include "review/fragment/prologue.hpp"

#include <algorithm>

namespace pmu::review::fragment {
namespace {

/// Where the tokens of `pattern` first occur in a row, or the size.
std::size_t find(TokenSpan tokens, const std::string& pattern) {
  return static_cast<std::size_t>(std::ranges::search(tokens, lex(pattern), {}, &Token::text, &Token::text).begin() -
                                  tokens.begin());
}

bool has(TokenSpan tokens, const std::string& pattern) { return find(tokens, pattern) < tokens.size(); }

}  // namespace

Prologue prologue_for(const Item& function, TokenSpan before, TokenSpan after) {
  Prologue prologue;
  if (function.has_start) return prologue;
  Tokens shown(before.begin(), before.end());
  append(shown, after);

  if (has(shown, "hwc ->") && !contains(function.head, "hwc") && !has(shown, "hwc =") && !has(shown, "* hwc") &&
      !has(shown, "event =") && !has(shown, "* event") && !has(shown, "event &")) {
    prologue.statements += "struct hw_perf_event *hwc = &event->hw;";
    prologue.assumptions.emplace_back("hwc is &event->hw");
  }
  return prologue;
}

}  // namespace pmu::review::fragment
