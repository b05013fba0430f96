#include "review/contracts/equivalence.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "review/contracts/atomicity.hpp"
#include "review/contracts/divergence.hpp"
#include "review/contracts/event_state.hpp"
#include "review/contracts/inlining.hpp"
#include "review/contracts/opaque.hpp"
#include "review/contracts/ordinary.hpp"
#include "review/contracts/reach.hpp"
#include "review/contracts/stand_ins.hpp"
#include "review/contracts/traps.hpp"
#include "review/report/report.hpp"

namespace pmu::review::inline symbolic {
namespace {

using model::truth;

/// The last lets a loop over the bits of a word finish.
constexpr unsigned loop_bounds[] = {2, 9, 66};
constexpr int most_deepenings = 3;
constexpr std::size_t large_formula = 400;
constexpr std::size_t effects_soon_after = 40;
constexpr std::size_t many_effects = 300;

Comparison undecided(std::string reason) { return {.reason = std::move(reason)}; }
Comparison too_hard() { return {.too_hard = true, .reason = solver_limit}; }

/// The two sides, run under the same limits.
struct Runs {
  const Summary& before;
  const Summary& after;
  Divergence divergence;
  Term before_traps;
  Term after_traps;
  Term left_out = truth(false);

  Runs(Inquiry& inquiry, const Summary& old_run, const Summary& new_run)
      : before(old_run), after(new_run), divergence(inquiry.world(), before, after) {
    const auto tested = null_tested({&before, &after});
    before_traps = undefined(before, tested);
    after_traps = undefined(after, tested);
  }

  /// Where both are undefined, there is nothing to compare.
  Term comparable() const { return ~(before_traps & after_traps) & ~left_out; }
  /// Of a side that is undefined, only that is reported.
  std::vector<Call> calls() const { return {{&before, {}, Extent::to_bad_index}, {&after, {}, Extent::to_bad_index}}; }
};

class Comparer {
 public:
  Comparer(const Setting& setting, const std::string& function, const std::set<std::string>& to_run, unsigned steps)
      : setting_(setting),
        function_(function),
        to_run_(to_run),
        inquiry_(*setting.after, steps, &setting.for_behaviour) {}

  Comparison run() {
    Comparison found = run_deep();
    if (found.behaviour != Behaviour::undecided) return found;
    // A proof that leaves all unchanged helpers as calls is a proof too, and may be far smaller.
    skip_helpers_ = true;
    const std::set<std::string> doubtful = doubtful_;
    try {
      Comparison shallow = prove(run_both(loop_bounds[0], true));
      if (shallow.behaviour != Behaviour::same && only_retries(run_both(loop_bounds[0], false)))
        shallow = prove_two_tries(loop_bounds[0]);
      if (shallow.behaviour == Behaviour::same) return shallow;
      // So may a difference be, which is then held to the helpers that it leans on.
      if (const auto difference = found.too_hard ? find_difference(run_both(loop_bounds[0], false)) : std::nullopt;
          difference && difference->behaviour == Behaviour::changed)
        return *difference;
    } catch (const Unmodelled&) {
      return found;
    }
    doubtful_ = doubtful;
    return found;
  }

  /// The summarised callees that the answer leans on.
  const std::set<std::string>& doubtful_callees() const { return doubtful_; }

 private:
  Comparison run_deep() {
    Comparison last;
    for (const unsigned rounds : loop_bounds) {
      try {
        const auto [before, after] = summaries(limits(rounds, false));
        if (rounds == loop_bounds[0]) {
          if (std::optional<Comparison> found = find_early_difference(before, after)) return *found;
        }
        const Runs runs(inquiry_, before, after);
        // Loops of one shape on both sides agree by induction alone, in formulas far smaller than unrolled ones.
        if (rounds == loop_bounds[0] && !runs.after.past_bound.is_false() &&
            model::is_larger(runs.divergence.roughly_visible(), large_formula)) {
          if (Comparison inductive = prove(run_both(0, true), false); inductive.behaviour == Behaviour::same)
            return inductive;
        }
        if (std::optional<Comparison> found = find_difference(runs)) return *found;
        const bool overwrites = std::ranges::any_of(runs.after.effects, &Effect::writes_memory) ||
                                std::ranges::any_of(runs.before.effects, &Effect::writes_memory);
        const bool bounded = !(runs.before.past_bound | runs.after.past_bound).is_false();
        last = overwrites || bounded ? prove(run_both(rounds, true)) : prove(runs);
        if (last.behaviour != Behaviour::same && overwrites && only_retries(runs)) {
          if (Comparison retried = prove_two_tries(rounds); retried.behaviour == Behaviour::same) return retried;
        }
        if (last.behaviour == Behaviour::same || last.too_hard || has_one_sided_helper_ ||
            inquiry_.never(runs.before.past_bound | runs.after.past_bound))
          break;
      } catch (const Unmodelled& unmodelled) {
        return last.reason.empty() ? undecided(unmodelled.what()) : last;
      }
    }
    return last;
  }

  /// A proof must hold whatever outside calls write, and however long loops go on. A difference must need neither.
  static Limits limits(unsigned rounds, bool for_proof) {
    return {.rounds = rounds, .calls_overwrite_memory = for_proof, .interrupts = true, .summarise_loops = for_proof};
  }

  std::pair<const Summary&, const Summary&> summaries(Limits within) {
    const auto run = [&](const Program& program) -> const Summary& {
      within.summarise = summarise_all_but(program, to_run_, skip_helpers_);
      return inquiry_.run(program, function_, within);
    };
    return {run(*setting_.before), run(*setting_.after)};
  }

  Runs run_both(const Limits& within) {
    const auto [before, after] = summaries(within);
    return {inquiry_, before, after};
  }

  Runs run_both(unsigned rounds, bool for_proof) { return run_both(limits(rounds, for_proof)); }

  /// In a long function, a change may show on a path that returns soon after it.
  std::optional<Comparison> find_early_difference(const Summary& before, const Summary& after) {
    Limits early = limits(loop_bounds[0], false);
    early.most_effects = common_start(before, after) + effects_soon_after;
    if (after.effects.size() < early.most_effects + many_effects) return std::nullopt;
    std::optional<Comparison> found = find_difference(run_both(early));
    obstacle_.clear();
    return found && found->behaviour == Behaviour::changed ? found : std::nullopt;
  }

  /// Its loops end by themselves, and go on only where an outside call makes an exchange fail.
  bool only_retries(const Runs& runs) {
    return !uninterrupted(runs).is_true() && inquiry_.never(runs.before.past_bound | runs.after.past_bound);
  }

  /// Each try starts as the second does, so two tries, with both outcomes of each exchange, stand for all.
  Comparison prove_two_tries(unsigned rounds) {
    Limits two_tries = limits(rounds, true);
    two_tries.summarise_loops = false;
    Runs runs = run_both(two_tries);
    if (runs.before.carries_variables || runs.after.carries_variables) return {};
    const Term given_up = runs.before.past_bound | runs.after.past_bound;
    if (!inquiry_.never((runs.before.past_bound ^ runs.after.past_bound) & runs.comparable())) return {};
    runs.left_out = given_up;
    Comparison comparison = prove(runs);
    comparison.assumptions.push_back("The retry loop of " + function_ +
                                     " was compared over two tries, with both outcomes of each.");
    return comparison;
  }

  static Term uninterrupted(const Runs& runs) {
    Term quiet = truth(true);
    for (const Call& call : runs.calls()) {
      for (const Effect& effect : call.summary->effects) {
        if (is_interference(effect)) quiet = quiet & model::is_zero(effect.result);
      }
    }
    return quiet;
  }

  std::optional<Comparison> find_difference(const Runs& runs) {
    const Agreement in_step = kept_in_step(inquiry_, setting_, runs.before, runs.after);
    const OneSided helper = one_sided_helpers(inquiry_.world(), runs.before, runs.after);
    has_one_sided_helper_ = !helper.name.empty();
    if (has_one_sided_helper_) obstacle_ = "only one side uses " + helper.name + ", which is not modelled";
    const Term telling = in_step.holds & ~helper.is_used;
    const Term exact = runs.before.exact() & runs.after.exact() & telling;
    const Term shows = runs.divergence.roughly_visible() & exact & runs.comparable();
    // In a long function, a search from nowhere seldom gets as far as the change.
    for (const Term parting :
         model::is_larger(shows, large_formula) ? runs.divergence.first_partings() : std::vector<Term>()) {
      if (inquiry_.start_where(parting)) break;
    }
    const model::Answer& any = inquiry_.solve(shows);
    if (!any.decided()) return too_hard();
    if (any.satisfiable == model::Satisfiable::no && !in_step.text.empty())
      obstacle_ = "no difference shows if " + in_step.text + ", which rests on how the driver sets them";
    if (any.satisfiable == model::Satisfiable::yes) {
      const Term defined = ~runs.before_traps & ~runs.after_traps;
      for (const Term domain : {defined & uninterrupted(runs), defined, runs.comparable()}) {
        for (const bool roughly : {true, false}) {
          const Term differs =
              (roughly ? runs.divergence.roughly_visible() : runs.divergence.visible()) & domain & telling;
          const Search search = inquiry_.find(differs, runs.calls());
          if (!search) {
            if (search.obstacle == solver_limit && !search.impossible()) return too_hard();
            if (!search.impossible()) obstacle_ = search.obstacle;
            break;
          }
          Describer values(inquiry_.world(), search.witness);
          if (const auto observation = runs.divergence.observe(values))
            return report(runs, differs, values, *observation);
        }
      }
    }
    // Results that agree only by the value that we give an undefined operation still differ.
    for (const auto& [side, others] :
         {std::pair(&runs.after, runs.before_traps), std::pair(&runs.before, runs.after_traps)}) {
      if (inquiry_.never((side == &runs.after ? runs.after_traps : runs.before_traps) & ~others & exact)) continue;
      Term plausible = truth(false);
      for (const Trap& trap : side->traps) plausible = plausible | plausible_trap(inquiry_, setting_, *side, trap);
      const Search search = inquiry_.find(plausible & ~others & telling, runs.calls());
      if (!search) continue;
      Describer values(inquiry_.world(), search.witness);
      return report(runs, plausible & ~others, values, {.what = "outcome", .before = "defined", .after = "defined"});
    }
    return std::nullopt;
  }

  Comparison report(const Runs& runs, Term formula, Describer& values, Observation seen) {
    std::vector<Term> causes{seen.before_value, seen.after_value};
    for (const auto& [side, traps, text] : {std::tuple(&runs.before, runs.before_traps, &seen.before),
                                            std::tuple(&runs.after, runs.after_traps, &seen.after)}) {
      if (values(traps) == 0) continue;
      const Trap& trap = first_trap(*side, values);
      *text = "undefined: " + trap_text(trap, values);
      causes.insert(causes.end(), {trap.fails, trap.guard});
      if (!seen.location) seen.location = trap.location;
    }
    causes.insert(causes.end(), seen.causes.begin(), seen.causes.end());
    if (std::string guess = deciding_guess(inquiry_, setting_, formula, {&runs.before, &runs.after}); !guess.empty())
      return undecided(guess);

    Comparison comparison{.behaviour = Behaviour::changed};
    comparison.difference = {.function = function_,
                             .location = seen.location.value_or(setting_.after->function(function_)->location),
                             .observed = seen.what,
                             .before = seen.before,
                             .after = seen.after,
                             .reproducer = values.program(function_ + ": " + seen.what, {{"before", seen.before_value},
                                                                                         {"after", seen.after_value}})};
    values.list_inputs(causes, comparison.difference.inputs);
    if (setting_.revision->promises_no_change) {
      const Term differs = (runs.divergence.visible() | (runs.before_traps ^ runs.after_traps)) & runs.comparable();
      comparison.difference.out_of_reach = out_of_reach(inquiry_, setting_, runs.before, differs, values);
    }
    doubtful_ = seen.callees;
    for (const Term input : values.deciding(causes)) {
      const std::string& callee = inquiry_.world().find(input)->channel;
      if (setting_.after->function(callee) != nullptr) doubtful_.insert(callee);
    }
    return comparison;
  }

  Comparison prove(const Runs& runs, bool explain = true) {
    const Term cut = runs.before.cut | runs.after.cut;
    if (!inquiry_.never(cut)) {
      const auto& reasons = (runs.after.cut_reasons.empty() ? runs.before : runs.after).cut_reasons;
      return undecided("unmodelled code: " + *reasons.begin());
    }
    const auto never_parts = [&](Term where) {
      return inquiry_.never(runs.divergence.roughly_possible() & where) ||
             inquiry_.never(runs.divergence.possible() & where);
    };
    if (!never_parts(runs.comparable())) return explain ? unproved(runs) : undecided("");
    if (runs.before.uses_of_addresses != runs.after.uses_of_addresses)
      return undecided("it depends on where the linker puts a global");
    if (reads_counter_first(runs.before) != reads_counter_first(runs.after))
      return undecided(
          "the counter and prev_count are read in another order, which an interrupt between them would show");
    if (const std::string cell = written_in_another_way(inquiry_, runs.before, runs.after); !cell.empty())
      return undecided("the update of " + cell + " is atomic or ordered on one side only, which a race would show");
    Comparison comparison{.behaviour = Behaviour::same};
    const Term domain =
        hardware_domain(inquiry_, setting_, runs.before_traps | runs.after_traps, comparison.assumptions);
    const model::Answer& newly_undefined = inquiry_.solve(runs.after_traps & ~runs.before_traps & domain);
    if (!newly_undefined.decided()) return too_hard();
    if (newly_undefined.satisfiable == model::Satisfiable::yes) {
      Describer values(inquiry_.world(), newly_undefined.witness);
      const Trap& trap = first_trap(runs.after, values);
      return undecided(fmt::format(
          "the results agree, but only the new code can meet {} at {}, for values that the driver may never hold",
          trap_text(trap, values), describe(trap.location)));
    }
    if (runs.before_traps == runs.after_traps) comparison.assumptions.clear();
    for (const Effect& effect : runs.after.effects) {
      if (effect.summarised && effect.channel != function_) comparison.not_run.insert(effect.channel);
    }
    note_reached(runs.before, setting_.revision->removed, runs.comparable(), comparison.reached[0]);
    note_reached(runs.after, setting_.revision->added, runs.comparable(), comparison.reached[1]);
    return comparison;
  }

  Comparison unproved(const Runs& runs) {
    if (!obstacle_.empty()) return undecided(obstacle_);
    const Term parts = runs.divergence.possible() & runs.comparable();
    if (!inquiry_.solve(parts).decided()) return too_hard();
    if (!inquiry_.sometimes(parts & runs.before.exact() & runs.after.exact())) {
      const Summary& looping = runs.after.past_bound.is_false() ? runs.before : runs.after;
      return undecided("the loop at " + describe(looping.first_bound) +
                       " agrees up to the loop bound, but was not proved beyond it");
    }
    for (const Summary* side : {&runs.before, &runs.after}) {
      for (const Effect& effect : side->effects) {
        if (effect.summarised) doubtful_.insert(effect.channel);
      }
    }
    return undecided("an access to memory moved across an outside call, a device write or a barrier, which may matter");
  }

  void note_reached(const Summary& run, const Lines& changed, Term comparable, Lines& reached) {
    for (const auto& [line, condition] : run.line_reached) {
      const auto file = changed.find(line.first);
      if (file != changed.end() && file->second.contains(line.second) && !inquiry_.never(condition & comparable)) {
        reached[line.first].insert(line.second);
      }
    }
  }

  const Setting& setting_;
  const std::string& function_;
  const std::set<std::string>& to_run_;
  Inquiry inquiry_;
  bool skip_helpers_ = false;
  bool has_one_sided_helper_ = false;
  std::string obstacle_;
  std::set<std::string> doubtful_;
};

}  // namespace

Comparison compare_function(const Setting& setting, const std::string& function, std::set<std::string> to_run,
                            unsigned steps) {
  Comparison last;
  std::set<std::string> leaned_on;
  for (int deepening = 0; deepening <= most_deepenings; ++deepening) {
    Comparer comparer(setting, function, to_run, last.behaviour == Behaviour::changed ? Inquiry::brief : steps);
    Comparison comparison = comparer.run();
    if (deepening > 0 && comparison.behaviour == Behaviour::undecided && last.behaviour == Behaviour::changed) break;
    // Running the callees has confirmed the difference. It reads better with their results as the inputs.
    const Difference& first = last.difference;
    if (comparison.behaviour == Behaviour::changed && comparison.difference.observed == first.observed &&
        first.before.size() + first.after.size() <
            comparison.difference.before.size() + comparison.difference.after.size()) {
      const std::string out_of_reach = comparison.difference.out_of_reach;
      comparison.difference = first;
      comparison.difference.out_of_reach = out_of_reach;
    }
    last = std::move(comparison);
    leaned_on = comparer.doubtful_callees();
    const std::size_t known = to_run.size();
    to_run.insert(leaned_on.begin(), leaned_on.end());
    if (last.behaviour == Behaviour::same || to_run.size() == known) break;
  }
  if (last.behaviour == Behaviour::changed && !leaned_on.empty()) {
    last.assumptions.push_back(fmt::format("Not run, and so taken as outside calls: {}.", fmt::join(leaned_on, ", ")));
  }
  return last;
}

}  // namespace pmu::review::inline symbolic
