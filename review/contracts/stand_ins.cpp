#include "review/contracts/stand_ins.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace pmu::review::inline symbolic {
namespace {

using model::constant;
using model::substitute;
using model::Substitution;

constexpr int most_guesses = 12;

/// A formula's inputs, by who chooses them.
struct Unknowns {
  std::vector<Term> constants;  ///< one value each, which the mail does not show
  std::vector<Term> results;    ///< of functions that it does not show, and so free to follow the other inputs
  std::vector<Term> others;     ///< ours to choose
  std::set<std::string> names;
  Term allowed = model::truth(true);
};

Unknowns sort_inputs(World& world, const StandIns& stand_ins, Term formula) {
  Unknowns unknowns;
  for (const Term term : model::inputs_of(formula)) {
    const Input* input = world.find(term);
    const Object* object = input != nullptr && input->address ? world.split(input->address).object : nullptr;
    const bool behind_result = input != nullptr && input->address &&
                               std::ranges::count(unknowns.results, world.split(input->address).stem) != 0;
    if (object != nullptr && stand_ins.deciding.contains(object->name)) {
      unknowns.constants.push_back(term);
      unknowns.names.insert(object->name);
      if (stand_ins.not_zero.contains(object->name)) unknowns.allowed = unknowns.allowed & ~model::is_zero(term);
    } else if (behind_result || (input != nullptr && stand_ins.deciding.contains(input->channel))) {
      unknowns.results.push_back(term);
      if (!behind_result) unknowns.names.insert(input->channel);
    } else {
      unknowns.others.push_back(term);
    }
  }
  return unknowns;
}

/// Inputs of all ones or all zeros tell apart many more masks at once than the solver's own choice.
model::Assignment extreme(model::Assignment witness, Term formula, const std::vector<Term>& inputs, bool ones) {
  for (const Term input : inputs) {
    model::Assignment bolder = witness;
    bolder[input] = ones ? model::all_ones(input.width()) : 0;
    if (model::Evaluator(bolder)(formula) != 0) witness = std::move(bolder);
  }
  return witness;
}

/// Fixes `others` as the witness has them. One with arguments becomes a table, since other constants may make its
/// arguments those of another.
void fix_inputs(const std::vector<Term>& others, model::Evaluator& values, Substitution& fixed) {
  for (const Term input : others) {
    Term value;
    for (const Term entry : others) {
      if (entry.name() != input.name() || entry.operands().size() != input.operands().size()) continue;
      Term matches = model::truth(true);
      for (std::size_t at = 0; at < input.operands().size(); ++at) {
        matches = matches & model::eq(substitute(input[at], fixed), constant(values(entry[at]), entry[at].width()));
      }
      const Term listed = constant(values(entry), entry.width());
      value = value ? model::ite(matches, listed, value) : listed;
    }
    fixed[input] = value;
  }
}

}  // namespace

std::string deciding_guess(Inquiry& inquiry, const Setting& setting, Term formula,
                           const std::vector<const Summary*>& runs) {
  if (setting.stand_ins() == nullptr) return "";
  const Unknowns unknowns = sort_inputs(inquiry.world(), *setting.stand_ins(), formula);
  if (unknowns.names.empty()) return "";

  // No real constant makes an operation undefined by itself.
  Term survives = unknowns.allowed;
  const auto is_constant = [&](Term term) { return std::ranges::count(unknowns.constants, term) != 0; };
  for (const Summary* run : runs) {
    for (const Trap& trap : run->traps) {
      const std::vector<Term> inputs = model::inputs_of(trap.fails);
      if (!inputs.empty() && std::ranges::all_of(inputs, is_constant)) survives = survives & ~trap.fails;
    }
  }
  // Look for values that survive every counterexample so far, and for a counterexample to those values.
  Term whatever_results = formula;
  Term asked = formula & survives;
  for (int guess = 0; guess < most_guesses && inquiry.sometimes(asked); ++guess) {
    model::Evaluator example(extreme(inquiry.solve(asked).witness, asked, unknowns.others, guess % 2 == 0));
    example(asked);
    Substitution fixed;
    for (const Term result : unknowns.results) {
      fixed[result] = model::input(fmt::format("guess {} at {}", guess, result.id()), result.width());
    }
    fix_inputs(unknowns.others, example, fixed);
    survives = survives & ~substitute(formula, fixed);
    if (inquiry.never(survives)) return "";
    if (!inquiry.sometimes(survives)) break;

    model::Evaluator excuse(inquiry.solve(survives).witness);
    excuse(survives);
    Substitution results;
    for (const Term result : unknowns.results) results[result] = constant(excuse(fixed[result]), result.width());
    asked = whatever_results = whatever_results & substitute(formula, results);
    for (const Term term : unknowns.constants) asked = asked & model::eq(term, constant(excuse(term), term.width()));
  }
  return fmt::format("it depends on {}, which the mail does not define", fmt::join(unknowns.names, ", "));
}

}  // namespace pmu::review::inline symbolic
