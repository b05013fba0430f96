// The contract that no operation is undefined.
#include <algorithm>

#include "review/contracts/contracts.hpp"
#include "review/contracts/traps.hpp"

namespace pmu::review::inline symbolic {
namespace {

using model::truth;

constexpr std::size_t small_condition = 60;
/// Unrolled loops repeat an operation many times. Later ones can still be proved safe, but give no counterexample.
constexpr std::size_t most_examined = 40;

struct Clause {
  Trap::Kind kind;
  const char* property;
  const char* meaning;
};

constexpr Clause clauses[] = {
    {Trap::Kind::shift, "defined.shift", "no shift is out of range"},
    {Trap::Kind::division, "defined.division", "nothing divides by zero"},
    {Trap::Kind::index, "defined.index", "no index is outside its array"},
    {Trap::Kind::unset, "defined.unset", "no variable is used before it is set"},
};

bool has_trap(const Summary& run, const Trap& wanted, bool on_same_path) {
  return std::ranges::any_of(run.traps, [&](const Trap& trap) {
    return trap.kind == wanted.kind && trap.fails == wanted.fails && (!on_same_path || trap.guard == wanted.guard);
  });
}

/// Where the same operation fails on the other side.
Term fails_too(const Summary& other, const Trap& trap) {
  Term reached = truth(false);
  for (const Trap& twin : other.traps) reached = twin.fails == trap.fails ? reached | twin.guard : reached;
  return reached & trap.fails;
}

/// The code tests this very value, and so expects it. On this side the test lets just the first bad value through.
bool is_off_by_one(Inquiry& inquiry, const Trap& trap, const Summary& other) {
  const bool has_limit =
      trap.fails.op() == model::Op::bit_not && trap.fails[0].op() == model::Op::ult && trap.fails[0][1].is_constant();
  // A count of a loop's rounds is made of constants, and only our own loop bound holds it down.
  if (!has_limit || value_inputs(trap.operand).empty()) return false;
  const Term further_out = model::ult(trap.fails[0][1], trap.fails[0][0]);
  model::Substitution zeros;
  for (const Term input : value_inputs(trap.operand)) zeros[input] = model::constant(0, input.width());
  // That a narrow field has room for 0 is no sign that the code expects it.
  if (model::substitute(trap.fails, zeros).is_true() && inquiry.plainly_never(further_out)) return false;
  return inquiry.plainly_never(trap.guard & further_out) && inquiry.plainly_never(fails_too(other, trap));
}

Case state_case(Subject& subject, const Summary& run, const Clause& clause) {
  const Summary* other = subject.runs().size() == 2 ? subject.runs()[&run == subject.runs()[0] ? 1 : 0] : nullptr;
  Case side{.applies = truth(true), .fails = truth(false), .plausible = truth(false), .outputs = {truth(false)}};
  side.calls = {{.summary = &run, .replayed = clause.kind == Trap::Kind::index ? Extent::to_bad_index : Extent::whole}};
  std::vector<std::pair<const Trap*, Term>> traps;
  for (const Trap& trap : run.traps) {
    // What the patch leaves just as it was could only hide what it changes.
    if (trap.kind != clause.kind || (other != nullptr && has_trap(*other, trap, true))) continue;
    // So could a second use of a value that was used there already.
    if (other != nullptr && !trap.fails.is_true() && has_trap(*other, trap, false) &&
        subject.inquiry.plainly_never(trap.guard & trap.fails & ~fails_too(*other, trap)))
      continue;
    // Most can be ruled out without the path that leads to them, which keeps the formula small.
    if (!trap.fails.is_true() && !model::is_larger(trap.fails, small_condition) &&
        subject.inquiry.plainly_never(trap.fails))
      continue;
    const bool examined = traps.size() < most_examined;
    Term plausible = examined ? plausible_trap(subject.inquiry, subject.setting, run, trap) : truth(false);
    if (examined && other != nullptr && is_off_by_one(subject.inquiry, trap, *other))
      plausible = trap.guard & trap.fails;
    // An operation that could fail before is not the patch's fault, even if the patch opens another path to it.
    const auto failed_before = [&](const Trap& old) {
      return old.kind == trap.kind && old.fails == trap.fails && old.subject == trap.subject &&
             old.function == trap.function && !subject.inquiry.plainly_never(old.guard & old.fails);
    };
    if (other != nullptr && &run == subject.runs().back() && !plausible.is_false() &&
        std::ranges::any_of(other->traps, failed_before))
      plausible = truth(false);
    traps.emplace_back(&trap, plausible);
    side.fails = side.fails | (trap.guard & trap.fails);
    side.plausible = side.plausible | plausible;
    // An old failure is an incomplete fix only where the patch rewrote the operation.
    if (&run == subject.runs().back() && other != nullptr && !has_trap(*other, trap, false))
      side.outputs[0] = side.outputs[0] | plausible;
  }
  side.explain = [traps, &subject](Describer& values, Finding& finding) {
    auto found = std::ranges::find_if(traps, [&](const auto& entry) { return values(entry.second) != 0; });
    if (found == traps.end())
      found = std::ranges::find_if(
          traps, [&](const auto& entry) { return values(entry.first->guard & entry.first->fails) != 0; });
    const Trap& trap = *found->first;
    finding.location = trap.location;
    if (subject.setting.revision == nullptr) finding.function = trap.function;
    finding.counterexample.clear();
    values.list_inputs({trap.operand}, finding.counterexample);
    finding.summary = trap_text(trap, values);
    for (std::size_t index = 0; index < std::min<std::size_t>(3, finding.counterexample.size()); ++index) {
      finding.summary += (index == 0 ? " at " : ", ") + finding.counterexample[index].first + " = " +
                         finding.counterexample[index].second;
    }
    values.list_inputs({trap.fails, trap.guard}, finding.counterexample, values.deciding({trap.operand}));
    add_value(finding.counterexample, "undefined", trap_text(trap, values));
    finding.likelihood = trap.kind == Trap::Kind::unset ? Likelihood::ordinary_use : Likelihood::extreme_value;
    if (trap.kind == Trap::Kind::shift || trap.kind == Trap::Kind::division) {
      finding.reproducer = values.program(
          finding.function + ": " + finding.summary,
          {{"operand", trap.operand}, {"expected to be undefined", truth(false)}, {"actual", trap.fails}});
    }
  };
  return side;
}

void state(Subject& subject) {
  for (const Clause& clause : clauses) {
    const auto differs = [&](const Summary* run) {
      return std::ranges::any_of(run->traps, [&](const Trap& trap) {
        const auto shares = [&](const Summary* other) { return other != run && has_trap(*other, trap, true); };
        return trap.kind == clause.kind && std::ranges::none_of(subject.runs(), shares);
      });
    };
    if (std::ranges::none_of(subject.runs(), differs)) continue;
    Claim claim{clause.property, "",
                std::string(clause.meaning) + (subject.runs().size() == 2 ? " in what the patch changes" : "")};
    subject.claim(std::move(claim), [&](const Summary& run) { return state_case(subject, run, clause); });
  }
}

bool concerns(const Program& /*program*/, const std::string& /*function*/) { return true; }

}  // namespace

const Contract defined_contract{"defined.shift", concerns, state};

}  // namespace pmu::review::inline symbolic
