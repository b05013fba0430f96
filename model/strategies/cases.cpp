#include <algorithm>
#include <map>

#include "model/strategies/strategies.hpp"

namespace pmu::model {
namespace {

constexpr Bits widest_counter = 64;

/// What a shift amount is made from by constants and casts alone.
Term core_of(Term amount) {
  std::vector<Term> varying = amount.operands();
  std::erase_if(varying, [](Term operand) { return operand.is_constant(); });
  return varying.size() == 1 && amount.op() != Op::input && amount.op() != Op::ite ? core_of(varying[0]) : amount;
}

}  // namespace

Term width_input(Term formula) {
  std::map<std::uint32_t, std::pair<unsigned, Term>> votes;
  for (const Term term : subterms_outside_inputs(formula)) {
    if (!is_shift(term.op()) || term[1].is_constant()) continue;
    std::vector<Term> inputs = subterms_outside_inputs(term[1]);
    std::erase_if(inputs, [](Term used) { return used.op() != Op::input; });
    const Term decider = inputs.size() == 1 ? inputs[0] : core_of(term[1]);
    ++votes.try_emplace(decider.id(), 0, decider).first->second.first;
  }
  const auto winner = std::ranges::max_element(votes, {}, [](const auto& vote) { return vote.second.first; });
  return winner == votes.end() ? Term() : winner->second.second;
}

Answer by_cases(Term formula, unsigned steps, const Strategy& each_case) {
  const Term width = width_input(formula);
  if (!width) return {};
  const Term last = constant(std::min(widest_counter, all_ones(width.width())), width.width());
  const std::size_t size = subterms(formula).size();
  Answer total{.satisfiable = Satisfiable::no, .strategy = "cases of the width"};
  for (Bits value = 0; value <= last.value() + 1; ++value) {
    const Term chosen = constant(value, width.width());
    const Term one_case =
        value > last.value() ? ult(last, width) & formula : substitute(formula, {{width, chosen}}) & eq(width, chosen);
    total.steps += size;
    if (one_case.is_false()) continue;
    if (total.steps >= steps) return {.steps = total.steps};
    Answer answer = each_case(one_case, static_cast<unsigned>(steps - total.steps));
    total.steps += answer.steps;
    if (answer.satisfiable == Satisfiable::no) continue;
    if (!answer.decided()) return {.steps = total.steps};
    // Substituting rebuilt the inputs whose arguments hold the width, so the witness knows them by those terms.
    Evaluator in_case(std::move(answer.witness));
    in_case(one_case);
    const Substitution fixed = value > last.value() ? Substitution() : Substitution{{width, chosen}};
    for (const Term input : inputs_of(formula)) total.witness[input] = in_case(substitute(input, fixed));
    total.satisfiable = Evaluator(total.witness)(formula) != 0 ? Satisfiable::yes : Satisfiable::unknown;
    break;
  }
  return total;
}

}  // namespace pmu::model
