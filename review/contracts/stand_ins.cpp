#include "review/contracts/stand_ins.hpp"

#include <fmt/format.h>

namespace pmu::review::inline symbolic {
namespace {

constexpr int most_guesses = 12;

std::string constant_name(World& world, const StandIns& stand_ins, Term address) {
  const Object* object = address ? world.split(address).object : nullptr;
  return object != nullptr && stand_ins.constants.contains(object->name) ? object->name : "";
}

model::Substitution values_of(const std::vector<Term>& inputs, Term formula, const model::Assignment& witness) {
  model::Evaluator values(witness);
  values(formula);
  model::Substitution fixed;
  for (const Term input : inputs) fixed[input] = model::constant(values(input), input.width());
  return fixed;
}

}  // namespace

std::string deciding_guess(Inquiry& inquiry, const Setting& setting, Term formula,
                           const std::vector<const Summary*>& runs) {
  if (setting.stand_ins() == nullptr) return "";
  std::map<std::string, std::set<const Summary*>> users;
  for (const Summary* run : runs) {
    for (const Access& load : run->loads)
      users[constant_name(inquiry.world(), *setting.stand_ins(), load.address)].insert(run);
  }
  std::vector<Term> guessed;
  std::vector<Term> others;
  std::set<std::string> names;
  for (const Term term : model::inputs_of(formula)) {
    const Input* input = inquiry.world().find(term);
    const std::string name =
        input != nullptr ? constant_name(inquiry.world(), *setting.stand_ins(), input->address) : "";
    const bool one_sided = !name.empty() && users[name].size() == 1;
    (one_sided ? guessed : others).push_back(term);
    if (one_sided) names.insert(name);
  }
  if (guessed.empty()) return "";

  // Look for values that survive every counterexample so far, and for a counterexample to those values.
  Term survives = model::truth(true);
  Term asked = formula;
  for (int guess = 0; guess < most_guesses && inquiry.sometimes(asked); ++guess) {
    survives = survives & ~model::substitute(formula, values_of(others, formula, inquiry.solve(asked).witness));
    if (inquiry.never(survives)) return "";
    if (!inquiry.sometimes(survives)) break;
    asked = formula;
    for (const auto& [input, value] : values_of(guessed, survives, inquiry.solve(survives).witness))
      asked = asked & model::eq(input, value);
  }
  return fmt::format("it depends on the value of {}, which the mail does not show", fmt::join(names, ", "));
}

}  // namespace pmu::review::inline symbolic
