#include "review/kernel/kbuild.hpp"

#include <algorithm>
#include <set>

#include "review/system/text.hpp"

namespace pmu::review {
namespace {

/// "stem-$(CONFIG_X) += words"
struct Rule {
  std::string stem;
  Condition condition;
  std::vector<std::string> words;
};

Condition options_named(std::string_view text) {
  Condition all;
  for (std::size_t at = 0; (at = text.find("CONFIG_")) != std::string_view::npos;) {
    text.remove_prefix(at + std::string_view("CONFIG_").size());
    all.parts.push_back(Condition::option({text.begin(), std::ranges::find_if_not(text, is_word_character)}));
  }
  return all;
}

Condition condition_of_if(std::string_view line) {
  Condition named = options_named(line);
  if (named.parts.size() != 1) return {};
  const bool compares_with_nothing = line.ends_with(",)") || line.ends_with(", )");
  const bool inverted = line.starts_with("ifn") != compares_with_nothing;
  return inverted ? Condition::negation(std::move(named)) : named;
}

std::vector<Rule> rules_in(std::string_view makefile) {
  std::vector<Rule> rules;
  Condition enclosing;
  const std::string joined_lines = replaced(makefile, "\\\n", " ");
  for (std::string_view line : lines_of(joined_lines)) {
    line = trimmed(line.substr(0, line.find('#')));
    const std::size_t equals = line.find('=');
    constexpr std::size_t deepest = 64;
    if (line.starts_with("ifdef") || line.starts_with("ifndef") || line.starts_with("ifeq") ||
        line.starts_with("ifneq")) {
      if (enclosing.parts.size() < deepest) enclosing.parts.push_back(condition_of_if(line));
    } else if (line == "endif" && !enclosing.parts.empty()) {
      enclosing.parts.pop_back();
    } else if (line.starts_with("else") && !enclosing.parts.empty()) {
      Condition& last = enclosing.parts.back();
      last = last.kind == Condition::Kind::all && !last.parts.empty() ? Condition::negation(last) : Condition{};
    } else if (equals != std::string_view::npos) {
      const std::string_view variable = line.substr(0, equals);
      const std::vector<std::string_view> words = words_of(line.substr(equals + 1));
      Rule& rule = rules.emplace_back(Rule{std::string(variable.substr(0, variable.rfind('-', variable.find('$')))),
                                           options_named(variable),
                                           {words.begin(), words.end()}});
      rule.condition.parts.push_back(enclosing);
    }
  }
  return rules;
}

/// Under what condition the rules list `word`: directly, or through a composite object or a variable.
std::optional<Condition> listing(const std::vector<Rule>& rules, const std::string& word, std::set<std::string>& seen) {
  constexpr std::size_t most_words = 64;
  if (seen.size() > most_words || !seen.insert(word).second) return std::nullopt;
  Condition ways{.kind = Condition::Kind::any};
  for (const Rule& rule : rules) {
    const auto lists = [&](const std::string& name) { return std::ranges::find(rule.words, name) != rule.words.end(); };
    if (word == rule.stem + ".o") continue;  // a module with a part of its own name
    Condition way = rule.condition;
    if (lists(replaced(word, "64.o", "$(BITS).o")) && !lists(word)) {
      way.parts.push_back(Condition::option("64BIT"));
    } else if (lists(replaced(word, "32.o", "$(BITS).o")) && !lists(word)) {
      way.parts.push_back(Condition::negation(Condition::option("64BIT")));
    } else if (!lists(word)) {
      continue;
    }
    for (const std::string& outer : {rule.stem + ".o", "$(" + rule.stem + "-y)"}) {
      if (auto more = listing(rules, outer, seen)) way.parts.push_back(std::move(*more));
    }
    ways.parts.push_back(std::move(way));
  }
  return ways.parts.empty() ? std::nullopt : std::optional(ways);
}

}  // namespace

Condition build_condition(const Snapshot& snapshot, const std::string& path) {
  Condition all;
  std::vector<std::string> targets{path.substr(0, path.size() - 1) + "o"};
  for (std::string folder = folder_of(path); !folder.empty(); folder = folder_of(folder)) {
    auto makefile = snapshot.read(folder + "/Kbuild");
    if (!makefile) makefile = snapshot.read(folder + "/Makefile");
    const std::vector<Rule> rules = rules_in(makefile.value_or(""));
    // A Makefile may reach past the folders below it.
    for (const std::string& target : targets) {
      std::set<std::string> seen;
      if (auto condition = listing(rules, target.substr(folder.size() + 1), seen)) {
        all.parts.push_back(std::move(*condition));
        targets.clear();
        break;
      }
    }
    targets.push_back(folder + "/");
  }
  return all;
}

std::string makefile_folder(const Tree& tree, const std::string& path) {
  std::string folder = folder_of(path);
  while (!folder.empty() && (tree.fingerprint(folder + "/Makefile") + tree.fingerprint(folder + "/Kbuild")).empty()) {
    folder = folder_of(folder);
  }
  return folder;
}

}  // namespace pmu::review
