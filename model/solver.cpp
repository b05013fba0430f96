#include "model/solver.hpp"

#include <algorithm>
#include <initializer_list>

#include "model/strategies/strategies.hpp"

namespace pmu::model {
namespace {

constexpr unsigned longest_search = 600'000;
constexpr unsigned steps_to_rewrite_a_term = 10;
constexpr std::size_t largest_for_diagrams = 400;
/// A variable shift makes them some 64 times larger.
constexpr std::size_t largest_for_every_width = 100;

struct Attempt {
  Strategy strategy;
  unsigned most_steps;
};

Answer bits(Term formula, unsigned steps) { return with_functions(formula, steps, by_bit_blasting); }
Answer integers(Term formula, unsigned steps) { return with_functions(formula, steps, by_integers); }

Answer diagrams(Term formula, unsigned steps) { return with_functions(formula, steps, by_diagrams); }

Answer first_to_decide(Term formula, unsigned steps, std::initializer_list<Attempt> attempts) {
  std::uint64_t spent = 0;
  for (const auto& [strategy, most_steps] : attempts) {
    if (most_steps == 0) continue;
    Answer answer = strategy(formula, std::min(steps, most_steps));
    answer.steps = spent += answer.steps;
    if (answer.decided()) return answer;
  }
  return {.steps = spent};
}

Answer cases(Term formula, unsigned steps) {
  return by_cases(formula, steps, [](Term one_case, unsigned left) {
    return first_to_decide(one_case, left, {{integers, 20'000}, {bits, left}});
  });
}

/// The long turns, on what is left once equal subterms are merged.
Answer at_length(Term formula, unsigned steps) {
  return by_sweeping(formula, steps, [](Term left, unsigned all) {
    return first_to_decide(
        left, all, {{by_abstraction, all / 4}, {bits, 3'000'000}, {cases, all / 2}, {integers, all / 50}, {bits, all}});
  });
}

}  // namespace

Answer solve(Term formula, Effort effort) {
  if (formula.is_constant()) return {formula.is_true() ? Satisfiable::yes : Satisfiable::no, {}, "simplification"};
  if (effort.start != nullptr) {
    // About as long as Z3 would take to read the formula.
    const std::size_t visits = std::min<std::size_t>(effort.steps, 400 * subterms_outside_inputs(formula).size());
    if (Answer found = by_local_search(formula, *effort.start, static_cast<unsigned>(visits)); found.decided())
      return found;
  }
  if (Answer guessed = by_guessing(formula); guessed.decided()) return guessed;
  // A strategy that suits a formula mostly needs few steps, so each gets a short turn before any gets a long one.
  const unsigned all = effort.steps;

  const auto suits_diagrams = [&](std::size_t size) { return effort.with_diagrams && !is_larger(formula, size); };
  const Attempt few_diagrams{diagrams, suits_diagrams(largest_for_diagrams) ? 20'000U : 0};
  const Attempt many_diagrams{diagrams, suits_diagrams(largest_for_every_width) && width_input(formula) ? 250'000U : 0};
  if (effort.start != nullptr) {
    const auto search_on = [&](Term same, unsigned steps) { return by_local_search(same, *effort.start, 8 * steps); };
    // The other strategies would spend all their steps on rewriting it.
    if (is_larger(formula, all / steps_to_rewrite_a_term)) return search_on(formula, std::min(all, longest_search));
    const auto in_full = [](Term left, unsigned steps) {
      return first_to_decide(left, steps,
                             {{by_abstraction, steps / 10},
                              {bits, 250'000},
                              {by_symbolic_range, steps / 8},
                              {cases, steps / 4},
                              {bits, steps}});
    };
    const auto merging = [&](Term same, unsigned steps) { return by_sweeping(same, steps, in_full); };
    return first_to_decide(formula, all,
                           {few_diagrams,
                            {integers, 20'000},
                            {by_symbolic_range, 100'000},
                            many_diagrams,
                            {cases, 20'000},
                            {bits, 80'000},
                            {search_on, longest_search},
                            {merging, all}});
  }
  return first_to_decide(formula, all,
                         {few_diagrams,
                          {integers, 20'000},
                          {by_symbolic_range, 100'000},
                          many_diagrams,
                          {by_abstraction, 1'000'000},
                          {bits, 300'000},
                          {at_length, all}});
}

Assignment least_witness(Term formula, Assignment witness, std::span<const Term> order, Effort effort) {
  for (const Term term : order) {
    const auto number = [term](Bits value) { return constant(value, term.width()); };
    Bits least = 0;
    Bits found = Evaluator(witness)(term);
    // Most values can be small, so probe upward from 0, ever faster, before halving.
    Bits reach = 0;
    for (std::uint64_t spent = 0; least < found && spent < effort.steps;) {
      const Bits probe = least + std::min(reach, (found - least - 1) / 2);
      reach = reach >> 64U != 0 ? found : reach * reach + 1;
      Answer answer = solve(formula & ule(term, number(probe)) & ule(number(least), term), effort);
      spent += answer.steps;
      if (answer.satisfiable == Satisfiable::yes) {
        witness = std::move(answer.witness);
        found = Evaluator(witness)(term);
      } else if (answer.decided()) {
        least = probe + 1;
      } else {
        break;
      }
    }
    // Substituting makes the next queries easier, but would rebuild inputs that have arguments.
    const bool only_variables =
        std::ranges::all_of(inputs_of(formula), [](Term used) { return used.operands().empty(); });
    formula = (only_variables ? substitute(formula, {{term, number(found)}}) : formula) & eq(term, number(found));
  }
  return witness;
}

}  // namespace pmu::model
