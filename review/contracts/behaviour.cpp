#include "review/contracts/behaviour.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "review/contracts/equivalence.hpp"
#include "review/contracts/inquiry.hpp"
#include "review/contracts/reach.hpp"
#include "review/system/lists.hpp"

namespace pmu::review::inline symbolic {
namespace {

/// How far up a difference in a private function is followed, to see that a caller shows it.
constexpr unsigned farthest_caller = 1;
/// A caller this small only passes things on, and does not count.
constexpr unsigned largest_wrapper = 12;
constexpr std::ptrdiff_t enough_differences = 3;

class BehaviourJudge {
 public:
  BehaviourJudge(const Setting& setting, const Changes& changes)
      : setting_(setting), changes_(changes), to_run_(changes.to_run) {}

  Judgement run() {
    judgement_.checked.assign(changes_.globals.begin(), changes_.globals.end());
    // One easy difference settles the matter, so no function gets much effort before each has had a little.
    settle_all(Inquiry::brief);
    if (judgement_.differences.empty() &&
        std::erase_if(comparisons_, [](const auto& known) { return known.second.too_hard; }) != 0) {
      settle_all(Inquiry::thorough);
    }
    if (judgement_.differences.empty() && judgement_.undecided.empty()) require_reached();
    judgement_.behaviour = !judgement_.differences.empty() ? Behaviour::changed
                           : judgement_.undecided.empty()  ? Behaviour::same
                                                           : Behaviour::undecided;
    return std::move(judgement_);
  }

 private:
  void settle_all(unsigned steps) {
    judgement_.differences = changes_.data;
    judgement_.undecided = changes_.undecided;
    judgement_.assumptions.clear();
    for (const std::string& name : smallest_first(changes_.functions)) {
      const auto is_in_reach = [](const Difference& each) { return each.out_of_reach.empty(); };
      if (std::ranges::count_if(judgement_.differences, is_in_reach) >= enough_differences) break;
      const Comparison comparison = settle(name, 0, steps);
      judgement_.assumptions.insert(judgement_.assumptions.end(), comparison.assumptions.begin(),
                                    comparison.assumptions.end());
      const auto same_function = [&](const Difference& known) {
        return known.function == comparison.difference.function;
      };
      if (comparison.behaviour == Behaviour::undecided) {
        add_once(judgement_.undecided, comparison.reason);
        // After a difference, the rest is only more detail.
        if (std::ranges::any_of(judgement_.differences, is_in_reach)) break;
      } else if (comparison.behaviour == Behaviour::changed &&
                 std::ranges::none_of(judgement_.differences, same_function)) {
        judgement_.differences.push_back(comparison.difference);
      }
    }
  }

  /// Callees thus come before their callers.
  std::vector<std::string> smallest_first(const std::set<std::string>& functions) const {
    std::vector<std::pair<std::size_t, std::string>> sized;
    sized.reserve(functions.size());
    for (const std::string& name : functions) sized.emplace_back(setting_.after->reachable(name).size(), name);
    std::ranges::sort(sized);
    std::vector<std::string> names;
    names.reserve(sized.size());
    for (const auto& entry : sized) names.push_back(entry.second);
    return names;
  }

  std::string moved_field(const std::string& name) const {
    for (const Program* side : {setting_.before, setting_.after}) {
      for (const std::string& function :
           changes_.moved_fields.empty() ? std::set<std::string>() : side->reachable(name)) {
        for (const std::string& field : side->field_use(function).named) {
          if (changes_.moved_fields.contains(field)) return field;
        }
      }
    }
    return "";
  }

  const Comparison& compared(const std::string& name, unsigned steps) {
    if (const auto known = comparisons_.find(name); known != comparisons_.end()) return known->second;
    const Function* before = setting_.before->function(name);
    const Function* after = setting_.after->function(name);
    Comparison comparison;
    if (before == nullptr || after == nullptr) {
      comparison.reason = before == nullptr ? "it is new, and its callers are not all in this file"
                                            : "it is removed, and its callers are not all in this file";
    } else if (before->signature != after->signature) {
      comparison.reason = "its type changed, and its callers are not all in this file";
    } else if (const std::string field = moved_field(name); !field.empty()) {
      comparison.reason = "the layout of " + field + " changed";
    } else {
      comparison = compare_function(setting_, name, to_run_, steps);
      add_once(judgement_.checked, name);
    }
    if (comparison.behaviour == Behaviour::undecided) comparison.reason = name + ": " + comparison.reason;
    return comparisons_[name] = std::move(comparison);
  }

  std::set<std::string> callers_of(const std::string& name, bool& has_other_users) const {
    std::set<std::string> callers;
    for (const Program* side : {setting_.before, setting_.after}) {
      const Function* function = side->function(name);
      if (function == nullptr) continue;
      // A function on one side only, whose address is taken, shows as a change of the code or table that takes it.
      const bool paired = setting_.before->function(name) != nullptr && setting_.after->function(name) != nullptr;
      has_other_users |= function->exported || (function->address_taken && paired);
      for (const Function* caller : side->callers(name)) callers.insert(caller->name);
    }
    return callers;
  }

  /// Whether a caller shows what `name` does anew.
  Comparison seen_from(const std::string& caller, const std::string& name, unsigned distance, bool is_known_to_differ,
                       unsigned steps) {
    const bool changed = changes_.functions.contains(caller);
    const bool counts = !changed && setting_.after->function(caller)->size > largest_wrapper;
    Comparison outer =
        settle(caller, distance + (counts ? 1 : 0), changed || !is_known_to_differ ? steps : Inquiry::brief);
    for (const std::string& skipped : outer.not_run) {
      if (setting_.after->reachable(skipped).contains(name))
        return {.reason = fmt::format("{}: it calls {}, which changed and could not be run", caller, skipped)};
    }
    return outer;
  }

  /// A private function may differ by itself, and yet not in any way that its callers use it.
  Comparison settle(const std::string& name, unsigned distance, unsigned steps) {
    Comparison own = compared(name, steps);
    // What is too hard for the solver here is harder still in a caller.
    if (own.behaviour == Behaviour::same || own.too_hard) return own;
    bool has_other_users = false;
    const std::set<std::string> callers = callers_of(name, has_other_users);
    const bool is_compared = std::ranges::count(judgement_.checked, name) != 0;
    if (has_other_users || (is_compared && (callers.empty() || distance >= farthest_caller)) ||
        !open_.insert(name).second)
      return own;

    const bool callers_changed =
        std::ranges::any_of(callers, [this](const std::string& caller) { return changes_.functions.contains(caller); });
    const bool own_stands = own.behaviour == Behaviour::changed && !callers_changed;
    Comparison through_callers{.behaviour = Behaviour::same};
    for (const std::string& caller : smallest_first(callers)) {
      Comparison outer = seen_from(caller, name, distance, own.behaviour == Behaviour::changed, steps);
      if (outer.behaviour == Behaviour::same) {
        through_callers.not_run.merge(outer.not_run);
        continue;
      }
      through_callers = std::move(outer);
      // Another caller may yet show it from a state that the driver reaches.
      if (!through_callers.difference.out_of_reach.empty()) continue;
      if (through_callers.behaviour == Behaviour::changed || own_stands) break;
    }
    open_.erase(name);
    // Its own reason is nearer to the change.
    if (is_compared && own.behaviour == Behaviour::undecided && through_callers.behaviour == Behaviour::undecided)
      return own;
    if (through_callers.behaviour == Behaviour::same || !own_stands) return through_callers;
    std::string& need = own.difference.out_of_reach;
    if (need.empty() || (need == unusual_argument && through_callers.behaviour == Behaviour::changed))
      need = through_callers.difference.out_of_reach;
    if (through_callers.behaviour == Behaviour::undecided) {
      own.assumptions.push_back(
          fmt::format("A caller can give {} the input that is shown ({}).", name, through_callers.reason));
    }
    return own;
  }

  /// A proof about code that never ran would be empty.
  void require_reached() {
    for (const auto& [side, program, changed] : {std::tuple(0, setting_.before, &setting_.revision->removed),
                                                 std::tuple(1, setting_.after, &setting_.revision->added)}) {
      Lines reached;
      for (auto& [name, comparison] : comparisons_) {
        for (auto& [path, lines] : comparison.reached[side]) reached[path].merge(lines);
      }
      for (const std::string& name : changes_.functions) {
        const Function* function = program->function(name);
        if (function == nullptr || (function->address_taken && !comparisons_.contains(name))) continue;
        for (const auto& [path, lines] : program->lines(name)) {
          const auto edited = changed->find(path);
          const auto missed = std::ranges::find_if(lines, [&, &file = path](unsigned line) {
            return edited != changed->end() && edited->second.contains(line) && !reached[file].contains(line);
          });
          if (missed == lines.end()) continue;
          judgement_.undecided.push_back(fmt::format("{}: no input reaches {}:{} {} the patch, in this configuration",
                                                     name, path, *missed, side == 0 ? "before" : "after"));
        }
      }
    }
  }

  const Setting& setting_;
  const Changes& changes_;
  std::set<std::string> to_run_;
  std::map<std::string, Comparison> comparisons_;
  std::set<std::string> open_;
  Judgement judgement_;
};

}  // namespace

Judgement judge_behaviour(const Setting& setting, const Changes& changes) {
  return BehaviourJudge(setting, changes).run();
}

}  // namespace pmu::review::inline symbolic
