#include "review/check/coverage.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "review/kernel/bitcode.hpp"
#include "review/kernel/statements.hpp"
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

/// A function's statements, as the comparisons compiled them on one side. None if no comparison has the function.
std::vector<Statement> statements_of(const Definition& function, const std::vector<CToken>& tokens,
                                     const Comparisons& comparisons, Comparison::Side Comparison::* side) {
  std::set<unsigned> compiled;
  for (const Comparison* comparison : comparisons) {
    const auto& ir = (comparison->*side).compiled.ir;
    for (const std::string& name : function.names)
      compiled.merge(ir ? lines_compiled(*ir, name) : std::set<unsigned>());
  }
  return compiled.empty() ? std::vector<Statement>() : statements_in(tokens, function, compiled);
}

/// Clang emits nothing for the branch that a constant condition, such as IS_ENABLED(), does not take.
void add_folded_away(const View& view, const Comparisons& comparisons, bool seems_same,
                     std::vector<std::string>& unseen) {
  const auto changed = view.changed.find(view.path);
  if (changed == view.changed.end()) return;
  const auto is_met = [&](const std::pair<std::string, bool>& need) {
    return std::ranges::any_of(comparisons, [&](const Comparison* each) {
      return each->target.prepared->settings().contains(need.first) == need.second;
    });
  };
  std::vector<CToken> tokens;
  for (const Definition& function : view.outline.definitions) {
    const bool may_fold =
        (seems_same && function.mentions.contains("if")) || std::ranges::any_of(function.mentions, is_option_test);
    if (function.kind != Definition::Kind::function || !may_fold ||
        changed->second.lower_bound(function.first_line) == changed->second.upper_bound(function.last_line)) {
      continue;
    }
    if (tokens.empty()) tokens = c_tokens(view.snapshot.read(view.path).value_or(""));
    std::set<unsigned> lines;
    for (const Statement& each : statements_of(function, tokens, comparisons, view.side)) {
      if ((each.follows_constant_test && !each.is_compiled) || (seems_same && !std::ranges::all_of(each.needs, is_met)))
        lines.insert(changed->second.lower_bound(each.first_line), changed->second.upper_bound(each.last_line));
    }
    if (!lines.empty())
      unseen.push_back(describe_compiled_out(view, {lines.begin(), lines.end()}, "IS_ENABLED() or another constant"));
  }
}

enum class Use : std::uint8_t { none, not_compiled, compiled };

/// The definitions through which compiled code may use what an edit redefines.
class Uses {
 public:
  Uses(const Edit& edit, const Step& step, const Comparisons& comparisons, const std::vector<Definition>& between,
       const std::set<std::string>& symbols)
      : step_(step), comparisons_(comparisons), symbols_(symbols) {
    add(edit.after.definitions, edit.new_path);
    add(edit.before.definitions, edit.old_path, &Comparison::before);
    add(between, "");
    for (const Comparison* comparison : comparisons) {
      const std::string& path = comparison->path();
      if (path == edit.path() || users_.contains(path)) continue;
      add((users_[path] = outline_of(step.after.read(path).value_or(""))).definitions, path);
    }
  }

  /// Of a definition that is no symbol itself: the most that any of its names is used.
  Use of(const Definition& definition) const {
    if (definition.kind == Definition::Kind::function) return Use::not_compiled;
    Use use = Use::none;
    for (const std::string& name : definition.names) use = std::max(use, of(name));
    return use;
  }

  /// Follows a name to the definitions that use it, until one of them is compiled code.
  Use of(const std::string& name) const {
    if (symbols_.contains(name)) return Use::compiled;
    Names reached{name};
    bool is_used = false;
    for (std::size_t known = 0; known < reached.size();) {
      known = reached.size();
      for (const Site& site : sites_) {
        const Definition& user = *site.definition;
        if (!uses_any(user, reached)) continue;
        is_used = true;
        // With no names, a macro makes something of it, whose name we cannot tell.
        if (user.names.empty() || (is_symbol(user) && compiles_a_use(site, reached))) return Use::compiled;
        if (user.kind != Definition::Kind::function) reached.insert(user.names.begin(), user.names.end());
      }
    }
    return is_used ? Use::not_compiled : Use::none;
  }

  bool is_symbol(const Definition& definition) const {
    return std::ranges::any_of(definition.names, [&](const std::string& name) { return symbols_.contains(name); });
  }

 private:
  struct Site {
    const Definition* definition;
    std::string path;  ///< empty if it is not known
    Comparison::Side Comparison::* side;
  };

  void add(const std::vector<Definition>& definitions, const std::string& path,
           Comparison::Side Comparison::* side = &Comparison::after) {
    for (const Definition& each : definitions) sites_.push_back({&each, path, side});
  }

  bool compiles_a_use(const Site& site, const Names& names) const {
    if (site.definition->kind != Definition::Kind::function || site.path.empty()) return true;
    const Snapshot& snapshot = site.side == &Comparison::after ? step_.after : step_.before;
    const std::vector<Statement> statements =
        statements_of(*site.definition, c_tokens(snapshot.read(site.path).value_or("")), comparisons_, site.side);
    return std::ranges::any_of(statements, [&](const Statement& each) {
      return each.is_compiled &&
             std::ranges::any_of(each.words, [&](const std::string& word) { return names.contains(word); });
    });
  }

  const Step& step_;
  const Comparisons& comparisons_;
  const std::set<std::string>& symbols_;
  std::map<std::string, Outline> users_;
  std::vector<Site> sites_;
};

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
  const Uses uses(edit, step, comparisons, between, symbols);
  for (const Definition& definition : edit.after.definitions) {
    const auto name =
        std::ranges::find_if(definition.names, [&](const std::string& each) { return edit.redefined.contains(each); });
    if (name == definition.names.end() || uses.is_symbol(definition)) continue;
    // A macro or a type that no text names changes nothing, or else is pasted together and was compared.
    if (uses.of(definition) == Use::not_compiled)
      unseen.push_back(fmt::format("no compiled code uses {}, which changes in {}", *name, edit.path()));
  }
}

}  // namespace

std::vector<std::string> unseen_changes(const Edit& edit, const Step& step, const Comparisons& comparisons,
                                        const std::vector<Definition>& between) {
  const bool seems_same = std::ranges::all_of(
      comparisons, [](const Comparison* each) { return each->judgement->behaviour == Behaviour::same; });
  std::vector<std::string> unseen;
  for (const View& view :
       {View{edit.new_path, edit.after, step.after, step.added, &Comparison::after, "added"},
        View{edit.old_path, edit.before, step.before, step.removed, &Comparison::before, "removed"}}) {
    add_compiled_out(view, comparisons, unseen);
    if (unseen.empty()) add_folded_away(view, comparisons, seems_same, unseen);
  }
  if (unseen.empty()) add_unused(edit, step, comparisons, between, unseen);
  return unseen;
}

}  // namespace pmu::review
