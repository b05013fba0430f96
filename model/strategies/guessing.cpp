#include <random>

#include "model/strategies/flat_evaluator.hpp"
#include "model/strategies/strategies.hpp"

namespace pmu::model {

Answer by_guessing(Term formula) {
  constexpr std::size_t most_guesses = 48;
  constexpr std::size_t evaluations = 40'000;  // of single terms: about the cost of starting Z3

  const std::vector<Term> terms = subterms_outside_inputs(formula);
  std::vector<Bits> constants{2};
  for (const Term term : terms) {
    if (term.is_constant() && term.width() > 1) constants.push_back(term.value());
  }
  std::minstd_rand random;  // with its fixed seed, so that answers repeat
  const auto edge_value = [&]() -> Bits {
    const std::size_t kind = random() % 8;
    if (kind < 3) return kind;
    if (kind == 3) return ~Bits(0);
    return constants[random() % constants.size()] + (kind == 4 ? 1 : 0);
  };

  FlatEvaluator evaluator(terms);
  const std::size_t guesses = std::clamp<std::size_t>(evaluations / evaluator.size(), 2, most_guesses);
  for (std::size_t guess = 0; guess < guesses; ++guess) {
    for (const Term input : evaluator.inputs()) evaluator.set(input, guess < 2 ? guess : edge_value());
    evaluator.run();
    if (evaluator[formula] == 0) continue;
    Assignment witness = evaluator.assignment();
    if (Evaluator(witness)(formula) != 0) return {Satisfiable::yes, std::move(witness), "edge values"};
  }
  return {};
}

}  // namespace pmu::model
