#include "review/check/coverage.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "review/check/compiled_statements.hpp"
#include "review/check/unused.hpp"
#include "review/system/text.hpp"

namespace pmu::review {
namespace {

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
  return unseen.empty() ? unused_changes(edit, step, comparisons, between) : unseen;
}

}  // namespace pmu::review
