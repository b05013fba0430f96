#include "review/kernel/statements.hpp"

#include <algorithm>
#include <utility>

#include "review/system/text.hpp"

namespace pmu::review {

bool is_option_test(std::string_view word) {
  return word == "IS_ENABLED" || word == "IS_BUILTIN" || word == "IS_MODULE" || word == "IS_REACHABLE";
}

std::vector<Statement> statements_in(const std::vector<CToken>& tokens, const Definition& function,
                                     const std::set<unsigned>& compiled) {
  std::vector<Statement> statements;
  Statement open;
  std::vector<std::pair<std::string, bool>> options;
  bool after_constant_test = false;
  bool in_directive = false;
  int parentheses = 0;
  for (const CToken& token : tokens) {
    if (token.line < function.first_line || token.line > function.last_line) continue;
    in_directive = token.starts_directive || (in_directive && token.text != "\n");
    if (in_directive || token.text == "\n") continue;
    const auto has = [&](const char* word) { return open.words.contains(word); };
    const std::string& text = token.text;
    if (open.words.empty()) open.first_line = token.line;
    open.words.insert(text);
    const std::size_t at = static_cast<std::size_t>(&token - tokens.data());
    if (std::string_view option = text; at >= 3 && is_option_test(tokens[at - 2].text) && consume(option, "CONFIG_"))
      options.emplace_back(option, tokens[at - 3].text == "!");
    parentheses += text == "(" ? 1 : text == ")" ? -1 : 0;
    const bool ends_test = text == ")" && parentheses == 0 && has("if");
    // Braces after "=" hold an initial value.
    const bool ends_block = (text == "{" || text == "}" || text == "else") && !has("=");
    if (!ends_test && !ends_block && (text != ";" || parentheses > 0)) continue;

    open.last_line = token.line;
    // A static variable's value is data, which is compared apart.
    open.is_compiled = has("static") || compiled.lower_bound(open.first_line) != compiled.upper_bound(open.last_line);
    const bool tests_option = std::ranges::any_of(open.words, is_option_test);
    open.follows_constant_test = after_constant_test && text == ";";
    for (const auto& [option, is_negated] : std::exchange(options, {})) {
      if (has("?") || has("&")) open.needs.emplace(option, !is_negated);
      if (has("?") || has("|")) open.needs.emplace(option, is_negated);
    }
    after_constant_test |= tests_option || (ends_test && !open.is_compiled);
    statements.push_back(std::exchange(open, {}));
  }
  return statements;
}

}  // namespace pmu::review
