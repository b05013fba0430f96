// Running a text on solver terms.
#pragma once

#include <utility>
#include <vector>

#include "model/assignment.hpp"
#include "model/case.hpp"
#include "model/symbolic.hpp"

namespace pmu::model {

struct Formula {
  std::vector<Input> inputs;
  std::vector<Term> variables;  ///< one for each input, no wider than it needs to be
  std::vector<std::pair<std::string_view, Term>> shown;
  Term assumed;  ///< the inputs are within their ranges, and the assumptions hold
  Term refuted;  ///< then the claim is false, or an operation is undefined

  /// The variables, in the order in which a counterexample is made small.
  std::vector<Term> by_significance() const;
  std::vector<u64> values_in(Evaluator& witness) const;
};

template <>
struct Source<Symbolic> {
  Formula formula;

  Symbolic take(const Input& input);
  void show(std::string_view name, const Symbolic& value);
  Formula finish(const SymbolicTruth& assumed, const SymbolicTruth& breaks);
};

/// Builds its terms in the current TermPool.
template <class Text>
Formula formula_of() {
  Source<Symbolic> source;
  Case<Symbolic> all(source);
  const SymbolicTruth claim = Text()(all);
  return source.finish(all.assumed(), all.breaks(claim));
}

}  // namespace pmu::model
