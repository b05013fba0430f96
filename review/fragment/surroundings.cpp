#include "review/fragment/surroundings.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <optional>

namespace pmu::review::fragment {
namespace {

/// Where the tokens of `pattern` first occur in a row, or the size.
std::size_t find(TokenSpan tokens, const std::string& pattern) {
  const auto found = std::ranges::search(tokens, lex(pattern), {}, &Token::text, &Token::text);
  return static_cast<std::size_t>(found.begin() - tokens.begin());
}

bool has(TokenSpan tokens, const std::string& pattern) { return find(tokens, pattern) < tokens.size(); }

Tokens shown_on_both_sides(const Item& before, const Item& after) {
  Tokens shown = before.all_tokens();
  append(shown, after.all_tokens());
  return shown;
}

bool is_plain_variable(TokenSpan tokens, std::size_t at) {
  return token_at(tokens, at).is_name() && !token_at(tokens, at - 1).is_any({"->", "."}) &&
         !token_at(tokens, at + 1).is_any({"->", ".", "(", "["});
}

/// The variables that lead the two operands of the first subtraction of one from another.
std::optional<std::pair<std::string, std::string>> first_difference(TokenSpan tokens) {
  const auto leading = [&](std::size_t at) {
    while (token_at(tokens, at).is("(")) ++at;
    return is_plain_variable(tokens, at) ? tokens[at].text : "";
  };
  for (std::size_t at = 0; at < tokens.size(); ++at) {
    const std::size_t end = tokens[at].is("(") ? closing(tokens, at) : at;
    if (!token_at(tokens, end + 1).is("-")) continue;
    if (!leading(at).empty() && !leading(end + 2).empty()) return std::pair(leading(at), leading(end + 2));
  }
  return std::nullopt;
}

void complete_counter_read(const Item& before, const Item& after, Surroundings& around) {
  const Tokens shown = shown_on_both_sides(before, after);
  const std::string event = token_at(shown, find(shown, "->count)") - 1).text;
  if (after.has_start || !contains(shown, "local64_add") || !has(shown, ", &" + event + "->count)") ||
      contains(shown, "prev_count"))
    return;
  const auto operands = first_difference(before.all_tokens());
  if (!operands || operands != first_difference(after.all_tokens())) return;
  const auto& [reading, previous] = *operands;
  if (has(shown, reading + " =") || has(shown, previous + " =")) return;
  around.above += fmt::format("u64 {0} = native_read_pmc(0), {1} = local64_xchg(&{2}->hw.prev_count, {0});", reading,
                              previous, event);
  const std::string added = token_at(shown, find(shown, ", &" + event + "->count)") - 1).text;
  if (has(shown, "local64_add(" + added + ",") && has(shown, added + " =")) around.above += added + " = (u64)0;";
  around.assumptions.push_back(
      fmt::format("{} is the counter's reading, and {} the one before it; they and what is added have 64 bits.",
                  reading, previous));
}

void complete_period_filter(const Item& before, const Item& after, Surroundings& around) {
  const Tokens shown = shown_on_both_sides(before, after);
  const std::size_t direct = find(shown, "->sample_period");
  const std::string period = direct < shown.size()
                                 ? token_at(shown, direct - 1).text + "->sample_period"
                                 : token_at(shown, find(shown, "->hw.sample_period") - 1).text + "->hw.sample_period";
  const std::size_t sum = find(shown, "= " + period + " +");
  if (period.starts_with("attr->") || sum == shown.size() || !is_plain_variable(shown, sum - 1)) return;
  if (!has(shown, "- " + period)) {
    const std::size_t step = sum + lex(period).size() + 2;
    // Only a step that the shown lines divide down can have begun as the whole distance to the target.
    if (after.has_start || !is_plain_variable(shown, step) || has(shown, shown[step].text + " =") ||
        !has(shown, shown[step].text + " /=")) {
      return;
    }
    around.above += fmt::format("s64 {} = (u64)unseen_target - {};", shown[step].text, period);
    around.assumptions.push_back(shown[step].text + " starts as a target less hw.sample_period.");
  }
  if (after.has_end || has(shown, period + " =")) return;
  around.below += fmt::format("{} = {} ?: 1;", period, shown[sum - 1].text);
  around.assumptions.push_back(shown[sum - 1].text +
                               ", computed from hw.sample_period and a target, is the new period; 0 counts as 1.");
}

/// How the judge names the value of a variable, a chain of members or a call. Empty for anything else.
std::string name_of_value(TokenSpan value) {
  if (token_at(value, 1).is("(") && closing(value, 1) + 1 == value.size()) return value[0].text + "()";
  const auto in_chain = [](const Token& token) { return token.is_name() || token.is_any({"->", "."}); };
  return !value.empty() && std::ranges::all_of(value, in_chain) ? value.back().text : "";
}

}  // namespace

std::set<std::string> names_of_widths(const Item& before, const Item& after) {
  const Tokens tokens = shown_on_both_sides(before, after);
  const TokenSpan shown = tokens;
  std::set<std::string> names;
  for (std::size_t at = 0; at + 1 < shown.size(); ++at) {
    if (!shown[at].is_any({"GENMASK", "GENMASK_ULL"}) || !shown[at + 1].is("(")) continue;
    const TokenSpan arguments = shown.subspan(at + 2, closing(shown, at + 1) - at - 2);
    const std::size_t end = find(arguments, "- 1, 0");
    if (end + 4 != arguments.size()) continue;
    const std::string name = name_of_value(arguments.first(end));
    if (name.empty()) continue;
    names.insert(name);
    const TokenSpan assignment = shown.subspan(std::min(find(shown, name + " =") + 2, shown.size()));
    names.insert(name_of_value(assignment.first(find(assignment, ";"))));
  }
  names.erase("");
  return names;
}

Surroundings usual_surroundings(const Item& before, const Item& after) {
  const Tokens shown = shown_on_both_sides(before, after);
  const bool is_own = has(shown, "hwc =") || has(shown, "*hwc") || has(shown, "event =") || has(shown, "event &");
  if (after.has_start || !has(shown, "hwc ->") || is_own) return {};
  return {.above = "struct hw_perf_event *hwc = &event->hw;", .assumptions = {"hwc is &event->hw."}};
}

Surroundings contract_surroundings(const Item& before, const Item& after) {
  Surroundings around = usual_surroundings(before, after);
  complete_counter_read(before, after, around);
  complete_period_filter(before, after, around);
  return around;
}

}  // namespace pmu::review::fragment
