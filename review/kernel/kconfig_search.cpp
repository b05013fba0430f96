#include <algorithm>
#include <set>

#include "review/kernel/kconfig.hpp"

namespace pmu::review {
namespace {

using Kind = Condition::Kind;

/// Depth first, and greedy: it never takes back a choice to satisfy a later condition.
class Search {
 public:
  Search(const Kconfig& kconfig, const Architecture& architecture, const Settings& present, Changes allowed)
      : kconfig_(kconfig), present_(present), allowed_(allowed) {
    // The two x86 architectures share their Kconfig files, and `make ARCH=` sets this one.
    if (architecture.folder == "x86") {
      fixed_["64BIT"] = fixed_["X86_64"] = architecture.bits == 64;
      fixed_["X86_32"] = architecture.bits == 32;
    }
  }

  /// Leaves `changes` as they were if it fails.
  bool reach(const Condition& goal, bool wanted, Settings& changes) {
    if (goal.kind == Kind::negation) return reach(goal.parts.front(), !wanted, changes);
    if (goal.kind == Kind::option) return set(goal.name, wanted, changes);
    const auto reach_part = [&](const Condition& part, Settings& into) { return reach(part, wanted, into); };
    if ((goal.kind == Kind::all) != wanted) return one_of(goal.parts, reach_part, changes);
    Settings tried = changes;
    if (!std::ranges::all_of(goal.parts, [&](const Condition& part) { return reach_part(part, tried); })) return false;
    changes = std::move(tried);
    return true;
  }

 private:
  /// Takes the way with the fewest changes; with no configuration to stay close to, the first.
  template <class Way, class Attempt>
  bool one_of(const std::vector<Way>& ways, const Attempt& attempt, Settings& changes) {
    if (ways.size() == 1) return attempt(ways.front(), changes);
    std::optional<Settings> best;
    for (const Way& way : ways) {
      Settings tried = changes;
      if (attempt(way, tried) && (!best || tried.size() < best->size())) best = std::move(tried);
      if (best && (present_.empty() || best->size() == changes.size())) break;
    }
    if (best) changes = std::move(*best);
    return best.has_value();
  }

  bool meet(const std::string& expression, Settings& changes) {
    return reach(Condition::parse(expression), true, changes);
  }

  bool set(const std::string& name, bool wanted, Settings& changes) {
    if (const auto known = fixed_.find(name); known != fixed_.end()) return known->second == wanted;
    if (const auto known = changes.find(name); known != changes.end()) return known->second == wanted;
    if (present_.contains(name) == wanted) return true;
    if (!wanted) {
      if (allowed_ == Changes::any) changes[name] = false;
      return allowed_ == Changes::any;
    }
    constexpr unsigned most_steps = 5000;
    constexpr std::size_t deepest = 64;
    const auto entries = kconfig_.entries.find(name);
    if (entries == kconfig_.entries.end() || ++steps_ > most_steps || open_.size() > deepest) return false;
    if (!open_.insert(name).second) return false;
    bool done =
        std::ranges::any_of(entries->second, [&](const KconfigEntry& entry) { return turn_on(entry, changes); });
    const bool has_prompt =
        std::ranges::any_of(entries->second, [](const KconfigEntry& entry) { return entry.prompt.has_value(); });
    if (const auto selectors = kconfig_.selected_by.find(name);
        !done && !has_prompt && selectors != kconfig_.selected_by.end()) {
      done =
          one_of(selectors->second, [&](const std::string& each, Settings& into) { return meet(each, into); }, changes);
    }
    open_.erase(name);
    if (done) changes[name] = true;
    return done;
  }

  bool turn_on(const KconfigEntry& entry, Settings& changes) {
    if (entry.choice && allowed_ == Changes::additions_only) return false;
    Settings tried = changes;
    if (!meet(entry.depends, tried)) return false;
    const bool offered = entry.prompt && meet(*entry.prompt, tried);
    if (!offered && std::ranges::none_of(entry.defaults, [&](const std::string& each) { return meet(each, tried); })) {
      return false;
    }
    if (entry.choice) {
      for (const std::string& rival : kconfig_.choices[*entry.choice]) tried[rival] = false;
    }
    changes = std::move(tried);
    return true;
  }

  const Kconfig& kconfig_;
  const Settings& present_;
  Changes allowed_;
  Settings fixed_{{"COMPILE_TEST", false}, {"BROKEN", false}};
  std::set<std::string> open_;
  unsigned steps_ = 0;
};

}  // namespace

std::optional<Settings> settings_for(const Condition& goal, const Kconfig& kconfig, const Architecture& architecture,
                                     const Settings& present, Changes allowed) {
  Settings changes;
  if (!Search(kconfig, architecture, present, allowed).reach(goal, true, changes)) return std::nullopt;
  return changes;
}

}  // namespace pmu::review
