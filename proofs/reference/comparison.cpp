#include "proofs/reference/comparison.hpp"

#include <algorithm>
#include <stdexcept>

#include "proofs/reference/terms.hpp"

namespace pmu::proofs {
namespace {

using model::Satisfiable;
using model::Term;

Term as_word(Term value, bool is_signed) { return is_signed ? sign_extend(value, 64) : resize(value, 64); }

void require_same_parameters(const Candidate& candidate, const model::Formula& formula, const Function& reference) {
  const auto has = [&](const model::Input& input) {
    return std::ranges::count(candidate.parameters, input.name, &Candidate::Parameter::name) == 1;
  };
  if (candidate.parameters.size() == formula.inputs.size() && std::ranges::all_of(formula.inputs, has)) return;
  throw std::runtime_error("parameters are matched by name, and (" +
                           listed(candidate.parameters, &Candidate::Parameter::name) + ") are not those of " +
                           reference.signature());
}

}  // namespace

Comparison compare(const Candidate& candidate, const Function& reference, model::Effort effort) {
  const model::Formula formula = reference.formula();
  if (formula.shown.size() != 1)
    throw std::runtime_error(std::string(reference.name) + " updates a state, and has no single result");
  if (!candidate.result) throw std::runtime_error("the function returns nothing");
  require_same_parameters(candidate, formula, reference);

  Comparison comparison;
  model::Substitution arguments;
  Term assumed = formula.assumed;
  for (const auto& [name, variable, is_signed] : candidate.parameters) {
    const auto index = std::ranges::find(formula.inputs, name, &model::Input::name) - formula.inputs.begin();
    const Term word = resize(formula.variables[static_cast<std::size_t>(index)], 64);
    const Term passed = arguments[variable] = resize(word, variable.width());
    const Term fits = eq(as_word(passed, is_signed), word);
    if (solve(formula.assumed & ~fits, effort).satisfiable == Satisfiable::no) continue;
    assumed = assumed & fits;
    comparison.assumptions.push_back(name + " fits its " + std::to_string(variable.width()) + "-bit type");
  }
  const auto called = [&](Term term) { return substitute(term, arguments); };
  const Term actual = as_word(called(candidate.result), candidate.result_is_signed);
  const Term undefined = called(candidate.undefined);
  const Term unknown = called(candidate.unknown);
  const Term refuted = assumed & ~unknown & (undefined | ne(actual, formula.shown[0].second));

  model::Answer answer = solve(refuted, effort);
  comparison.strategy = answer.strategy;
  if (!answer.decided()) comparison.reason = "the solver reached its limit";
  if (answer.satisfiable == Satisfiable::no && solve(assumed & unknown, effort).satisfiable == Satisfiable::no) {
    comparison.verdict = model::Verdict::proved;
  }
  if (answer.satisfiable != Satisfiable::yes) return comparison;

  model::Assignment witness = least_witness(refuted, std::move(answer.witness), formula.by_significance(), effort);
  model::Evaluator least(witness);
  const model::Replay replay = reference.run(formula.values_in(least), 64);
  comparison.counterexample = replay.given;
  comparison.expected = replay.shown[0].second;
  if (least(undefined) == 0) comparison.actual = static_cast<u64>(least(actual));
  for (const auto& [variable, passed] : arguments) witness[variable] = least(passed);
  comparison.reason =
      comparison.actual == comparison.expected ? "the counterexample does not replay" : candidate.replay(witness);
  if (comparison.reason.empty()) comparison.verdict = model::Verdict::refuted;
  return comparison;
}

}  // namespace pmu::proofs
