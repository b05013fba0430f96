#include "model/prove.hpp"

#include "model/smt2.hpp"

namespace pmu::model {

Proof prove(const Obligation& obligation, Effort effort) {
  const TermPool pool;
  const Formula formula = obligation.formula();
  Answer answer = solve(formula.refuted, effort);
  if (!answer.decided()) return {.reason = "the solver reached its limit"};
  if (answer.satisfiable == Satisfiable::no) {
    const Satisfiable possible = solve(formula.assumed, effort).satisfiable;
    if (possible == Satisfiable::yes) return {.verdict = Verdict::proved, .strategy = answer.strategy};
    return {.reason = possible == Satisfiable::no ? "no input meets the assumptions"
                                                  : "no input that meets the assumptions was found"};
  }

  Evaluator least(least_witness(formula.refuted, std::move(answer.witness), formula.by_significance(), effort));
  std::optional<Replay> replay = confirmed(obligation, formula.values_in(least), 64);
  if (!replay) return {.reason = "the solver's counterexample does not replay"};
  return {.verdict = Verdict::refuted, .strategy = answer.strategy, .counterexample = std::move(replay)};
}

std::string smt2_query(const Obligation& obligation) {
  const TermPool pool;
  return smt2_query(obligation.formula().refuted);
}

}  // namespace pmu::model
