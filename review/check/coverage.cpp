#include "review/check/coverage.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "review/kernel/tokens.hpp"
#include "review/system/text.hpp"

namespace pmu::review {
namespace {

using Comparisons = std::vector<const Comparison*>;

/// The old or the new side of an edit.
struct View {
  const std::string& path;
  const Outline& outline;
  const Snapshot& snapshot;
  const Lines& changed;
  Comparison::Side Comparison::* side;
  const char* verb;
};

/// "3-5, 9"
std::string ranges_of(const std::vector<unsigned>& lines) {
  std::vector<std::string> ranges;
  for (auto first = lines.begin(); first != lines.end();) {
    auto last = std::adjacent_find(first, lines.end(), [](unsigned one, unsigned next) { return next != one + 1; });
    if (last == lines.end()) --last;
    ranges.push_back(first == last ? std::to_string(*first) : fmt::format("{}-{}", *first, *last));
    first = last + 1;
  }
  return joined(ranges, ", ");
}

std::string describe_compiled_out(const View& view, const std::vector<unsigned>& lines, const std::string& cause) {
  return fmt::format("the configuration compiles out what is {} at {}:{}, under {}", view.verb, view.path,
                     ranges_of(lines), cause);
}

bool is_option_test(std::string_view word) {
  return word == "IS_ENABLED" || word == "IS_BUILTIN" || word == "IS_MODULE" || word == "IS_REACHABLE";
}

void add_compiled_out(const View& view, const Comparisons& comparisons, std::vector<std::string>& unseen) {
  const auto changed = view.changed.find(view.path);
  if (changed == view.changed.end()) return;
  std::map<const Branch*, std::vector<unsigned>> lines_by_branch;
  for (const unsigned line : changed->second) {
    const std::vector<Branch>& all = view.outline.branches;
    const auto innermost = std::find_if(all.rbegin(), all.rend(), [&](const Branch& each) {
      return each.after_line < line && line < each.before_line;
    });
    if (innermost != all.rend() && view.outline.code_lines.contains(line)) lines_by_branch[&*innermost].push_back(line);
  }
  for (const Comparison* comparison : comparisons) {
    const std::string& source = (comparison->*view.side).path;
    if (lines_by_branch.empty() || source.empty()) continue;
    std::vector<Branch> open;
    open.reserve(lines_by_branch.size());
    for (const auto& [branch, lines] : lines_by_branch) open.push_back(*branch);
    for (const std::size_t live : live_branches(view.snapshot, source, comparison->target, view.path, open)) {
      std::erase_if(lines_by_branch,
                    [&](const auto& entry) { return entry.first->after_line == open[live].after_line; });
    }
  }
  for (const auto& [branch, lines] : lines_by_branch) {
    unseen.push_back(describe_compiled_out(view, lines, quoted_line(replaced(branch->directive, "\n", " ..."))));
  }
}

/// The first and last line of each statement between a function's first IS_ENABLED() and its end.
std::vector<std::pair<unsigned, unsigned>> statements_after_option(const std::vector<CToken>& tokens,
                                                                   const Definition& function) {
  std::vector<std::pair<unsigned, unsigned>> statements;
  bool after_option = false;
  unsigned first = 0;
  for (const CToken& token : tokens) {
    if (token.line < function.first_line || token.line > function.last_line) continue;
    if (first == 0) first = token.line;

    if (is_option_test(token.text)) after_option = true;
    if (token.text == ";" && after_option) statements.emplace_back(first, token.line);
    if (token.text == ";" || token.text == "{" || token.text == "}" || token.text == "else") first = 0;
  }
  return statements;
}

/// Clang emits nothing for the branch that an `if (IS_ENABLED(...))` does not take.
void add_folded_away(const View& view, const Comparisons& comparisons, std::vector<std::string>& unseen) {
  const auto changed = view.changed.find(view.path);
  if (changed == view.changed.end()) return;
  const auto any_between = [](const std::set<unsigned>& lines, unsigned first, unsigned last) {
    return lines.lower_bound(first) != lines.upper_bound(last);
  };
  for (const Definition& function : view.outline.definitions) {
    if (function.kind != Definition::Kind::function || std::ranges::none_of(function.mentions, is_option_test) ||
        !any_between(changed->second, function.first_line, function.last_line)) {
      continue;
    }
    std::set<unsigned> compiled;
    for (const Comparison* comparison : comparisons) {
      const auto& ir = (comparison->*view.side).compiled.ir;
      for (const std::string& name : function.names)
        compiled.merge(ir ? lines_compiled(*ir, name) : std::set<unsigned>());
    }
    std::vector<unsigned> lines;
    for (const auto& [first, last] :
         statements_after_option(c_tokens(view.snapshot.read(view.path).value_or("")), function)) {
      if (compiled.empty() || any_between(compiled, first, last)) continue;
      lines.insert(lines.end(), changed->second.lower_bound(first), changed->second.upper_bound(last));
    }
    lines.erase(std::unique(lines.begin(), lines.end()), lines.end());
    if (!lines.empty()) unseen.push_back(describe_compiled_out(view, lines, "IS_ENABLED()"));
  }
}

enum class Use : std::uint8_t { none, not_compiled, compiled };

/// Follows a name to the definitions that use it, until one of them is a symbol of the compiled code.
Use use_of(const std::string& name, const std::vector<const Definition*>& definitions,
           const std::set<std::string>& symbols) {
  Names reached{name};
  for (std::size_t known = 0; known < reached.size();) {
    if (std::ranges::any_of(reached, [&](const std::string& each) { return symbols.contains(each); }))
      return Use::compiled;
    known = reached.size();
    for (const Definition* each : definitions) {
      if (!uses_any(*each, reached)) continue;
      if (each->names.empty()) return Use::compiled;  // a macro makes something of it, whose name we cannot tell
      reached.insert(each->names.begin(), each->names.end());
    }
  }
  return reached.size() == 1 ? Use::none : Use::not_compiled;
}

void add_unused(const Edit& edit, const Step& step, const Comparisons& comparisons,
                const std::vector<Definition>& between, std::vector<std::string>& unseen) {
  if (edit.redefined.empty()) return;
  std::set<std::string> symbols;
  for (const Comparison* comparison : comparisons) {
    for (const Comparison::Side* side : {&comparison->before, &comparison->after}) {
      if (side->compiled.ir) symbols.merge(symbols_in(*side->compiled.ir));
    }
    if (std::ranges::includes(symbols, edit.redefined)) return;
  }
  std::map<std::string, Outline> users;
  for (const Comparison* comparison : comparisons) {
    if (comparison->path() == edit.path() || users.contains(comparison->path())) continue;
    users[comparison->path()] = outline_of(step.after.read(comparison->path()).value_or(""));
  }
  std::vector<const Definition*> definitions;
  const auto add = [&](const std::vector<Definition>& more) {
    for (const Definition& each : more) definitions.push_back(&each);
  };
  add(edit.before.definitions);
  add(edit.after.definitions);
  add(between);
  for (const auto& [path, outline] : users) add(outline.definitions);

  for (const Definition& definition : edit.after.definitions) {
    const auto is_redefined = [&](const std::string& name) { return edit.redefined.contains(name); };
    if (std::ranges::none_of(definition.names, is_redefined)) continue;
    Use use = Use::none;
    for (const std::string& name : definition.names) use = std::max(use, use_of(name, definitions, symbols));
    // A macro or a type that no text names changes nothing, or else is pasted together and was compared.
    if (use == Use::not_compiled || (use == Use::none && definition.kind == Definition::Kind::function)) {
      unseen.push_back(fmt::format("no compiled code uses {}, which changes in {}",
                                   *std::ranges::find_if(definition.names, is_redefined), edit.path()));
    }
  }
}

}  // namespace

std::vector<std::string> unseen_changes(const Edit& edit, const Step& step, const Comparisons& comparisons,
                                        const std::vector<Definition>& between) {
  std::vector<std::string> unseen;
  for (const View& view :
       {View{edit.new_path, edit.after, step.after, step.added, &Comparison::after, "added"},
        View{edit.old_path, edit.before, step.before, step.removed, &Comparison::before, "removed"}}) {
    add_compiled_out(view, comparisons, unseen);
    if (unseen.empty()) add_folded_away(view, comparisons, unseen);
  }
  if (unseen.empty()) add_unused(edit, step, comparisons, between, unseen);
  return unseen;
}

}  // namespace pmu::review
