#include "review/contracts/traps.hpp"

#include <algorithm>
#include <limits>

#include "review/contracts/acceptance.hpp"

namespace pmu::review::inline symbolic {
namespace {

using model::Op;
using model::truth;
using Kind = Trap::Kind;

/// The most that a count of unknown origin, such as a loop's bound, is trusted to be.
constexpr std::uint64_t modest_count = 2;
constexpr std::size_t small_formula = 100;
/// In terms. Beyond it, which state a path needs is too hard to tell.
constexpr std::size_t longest_path = 3000;

bool subtracts(Term term) {
  if (term.op() == Op::input) return false;
  if (term.op() == Op::add || term.op() == Op::sub || term.op() == Op::bit_and) return true;
  return std::any_of(term.operands().begin() + (term.op() == Op::ite ? 1 : 0), term.operands().end(), subtracts);
}

/// Whichever unit the state selects, its width is an ordinary one.
bool chooses_among_widths(Inquiry& inquiry, const Setting& setting, const Trap& trap) {
  const std::vector<Term> inputs = value_inputs(trap.operand);
  return !inputs.empty() &&
         std::ranges::all_of(inputs, [&](Term input) { return nature_of(inquiry, setting, input) == Nature::width; });
}

}  // namespace

std::unordered_set<Term> null_tested(const std::vector<const Summary*>& runs) {
  std::unordered_set<Term> tested;
  for (const Summary* run : runs) {
    for (const Term term : model::subterms(run->tests)) {
      if (term.op() == Op::eq && term[1].is(0)) tested.insert(term[0]);
    }
  }
  return tested;
}

Term undefined(const Summary& run, const std::unordered_set<Term>& nullable) {
  Term any = truth(false);
  for (const Trap& trap : run.traps) {
    if (trap.kind != Kind::null || nullable.contains(trap.operand)) any = any | (trap.guard & trap.fails);
  }
  return any;
}

Term plausible_trap(Inquiry& inquiry, const Setting& setting, const Summary& run, const Trap& trap) {
  if (trap.kind == Kind::null || trap.kind == Kind::scan || model::is_larger(trap.guard, longest_path))
    return truth(false);
  const Term occurs = trap.guard & trap.fails;
  std::vector<std::string> assumed;
  Term ordinary = hardware_domain(inquiry, setting, occurs, assumed);
  const auto is_unknown = [&](Term input) {
    const Nature nature = nature_of(inquiry, setting, input);
    return nature == Nature::other || nature == Nature::mask;
  };

  if (trap.kind == Kind::division) {
    // A divisor may be shifted or cut down to 0. That state which we do not know is 0, or cancels, proves nothing.
    const std::vector<Term> feeding = value_inputs(trap.operand);
    ordinary = ordinary & model::is_zero(trap.operand);
    for (const Term input : feeding) {
      // perf_event_open holds a frequency to a limit that is an int.
      const bool is_frequency = inquiry.world().find(input)->label->field == "perf_event_attr.sample_period";
      ordinary = ordinary & in_range(input, 1, is_frequency ? std::numeric_limits<int>::max() : ~0ULL);
    }
    const bool cancels = !model::is_larger(trap.operand, small_formula) && subtracts(trap.operand);
    if ((cancels || feeding.empty()) && std::ranges::any_of(value_inputs(trap.operand, true), is_unknown))
      return truth(false);
  } else if (trap.kind == Kind::unset) {
    // In an audit there is no old code to show that a path can be taken.
    if (setting.before == nullptr && std::ranges::any_of(value_inputs(trap.fails, true), is_unknown))
      return truth(false);
  } else if (std::ranges::any_of(value_inputs(trap.operand, true), is_unknown) &&
             !chooses_among_widths(inquiry, setting, trap)) {
    // It counts only if no value of that state would avoid it.
    if (model::is_larger(occurs, small_formula) || !inquiry.plainly_never(trap.guard & ~trap.fails & ordinary))
      return truth(false);
  } else {
    for (const Term test : model::subterms(trap.guard)) {
      if (test.op() != Op::ult && test.op() != Op::slt) continue;
      for (const Term input : value_inputs(test)) {
        if (is_unknown(input) && trap.operand.is_constant()) ordinary = ordinary & in_range(input, 0, modest_count);
      }
    }
  }

  const auto from_user = [&](Term input) { return nature_of(inquiry, setting, input) == Nature::user; };
  if (trap.kind != Kind::division && std::ranges::any_of(value_inputs(trap.fails), from_user)) {
    if (inquiry.plainly_never(occurs & ordinary)) return truth(false);
    ordinary = ordinary & accepted_event(inquiry, setting, run, trap.fails);
  }
  return occurs & ordinary;
}

const Trap& first_trap(const Summary& run, Describer& values) {
  const auto occurs = [&](const Trap& trap) { return values(trap.guard) != 0 && values(trap.fails) != 0; };
  const auto found =
      std::ranges::find_if(run.traps, [&](const Trap& trap) { return trap.kind != Kind::null && occurs(trap); });
  return found != run.traps.end() ? *found : *std::ranges::find_if(run.traps, occurs);
}

std::string trap_text(const Trap& trap, Describer& values) {
  switch (trap.kind) {
    case Kind::shift: return "a shift by " + values.show(trap.operand, true);
    case Kind::division:
      return values(trap.operand) == 0 ? "a division by zero" : "a division of the least number by -1";
    case Kind::index: return "the index " + values.show(trap.operand, true) + ", outside its array";
    case Kind::unset: return "a use of " + trap.subject + ", which is unset";
    case Kind::scan: return "a search for a set bit in 0";
    case Kind::null: break;
  }
  return "a null pointer";
}

}  // namespace pmu::review::inline symbolic
