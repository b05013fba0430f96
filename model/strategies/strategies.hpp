// The ways to decide a formula. `solve` tries them in a fixed order.
#pragma once

#include <functional>
#include <vector>

#include "model/solver.hpp"

namespace pmu::model {

using Strategy = std::function<Answer(Term formula, unsigned steps)>;

/// Tries a few edge values, without a solver. Never answers no.
Answer by_guessing(Term formula);

/// Repairs `start` one input at a time, visiting about so many terms. Never answers no.
Answer by_local_search(Term formula, const Assignment& start, unsigned visits);

// These three take every input for a free variable, whatever its arguments.
Answer by_bit_blasting(Term formula, unsigned steps);
/// Undecided at once if the formula shifts by a variable, or combines two variables bit by bit.
Answer by_integers(Term formula, unsigned steps);
/// Without Z3. Undecided at once if the formula divides, or multiplies two variables.
Answer by_diagrams(Term formula, unsigned steps);

/// Takes products and quotients for unknown functions. That suffices where both sides of a claim
/// multiply or divide the same values.
Answer by_abstraction(Term formula, unsigned steps);

/// Takes a counter's mask for a variable, and masking for a remainder. Never answers yes.
Answer by_symbolic_range(Term formula, unsigned steps);

/// Merges the subterms that it can prove equal, and hands on what is left.
Answer by_sweeping(Term formula, unsigned steps, const Strategy& then);

/// Decides one case for each value of an input that sets a shift amount, such as a counter's width.
Answer by_cases(Term formula, unsigned steps, const Strategy& each_case);

/// Runs a strategy that knows only variables, until its witness gives equal values to inputs with equal arguments.
Answer with_functions(Term formula, unsigned steps, const Strategy& strategy);

/// The input that alone decides the most shift amounts, if any does.
Term width_input(Term formula);

/// The term over its operands' replacements, all of which must be given.
Term rebuilt(Term term, const Substitution& replacements);

}  // namespace pmu::model
