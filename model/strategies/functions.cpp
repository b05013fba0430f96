// Unknown functions, by Ackermann's reduction: each application is a variable, and lemmas tie those that must agree.
#include <algorithm>
#include <map>
#include <unordered_set>

#include "model/strategies/flat_evaluator.hpp"
#include "model/strategies/strategies.hpp"

namespace pmu::model {
namespace {

/// A function with at most this many applications gets all its lemmas at once.
constexpr std::size_t few_applications = 12;
/// What a round costs besides Z3's own count, so that the rounds end.
constexpr std::uint64_t steps_per_round = 5'000;
constexpr std::size_t evaluations_for_spreading = 2'000'000;

Term agreement(Term a, Term b) {
  Term same_arguments = truth(true);
  for (std::size_t index = 0; index < a.operands().size(); ++index) {
    const unsigned width = std::max(a[index].width(), b[index].width());
    same_arguments = same_arguments & eq(resize(a[index], width), resize(b[index], width));
  }
  return same_arguments.is_false() ? truth(true) : implies(same_arguments, eq(a, b));
}

/// The applications of each unknown function.
std::vector<std::vector<Term>> applications_in(Term formula) {
  std::map<std::tuple<std::string_view, unsigned, std::size_t>, std::vector<Term>> by_function;
  for (const Term term : inputs_of(formula)) {
    if (!term.operands().empty()) by_function[{term.name(), term.width(), term.operands().size()}].push_back(term);
  }
  std::vector<std::vector<Term>> groups;
  groups.reserve(by_function.size());
  for (auto& [function, applications] : by_function) groups.push_back(std::move(applications));
  return groups;
}

Term with_all_lemmas(Term formula, const std::vector<Term>& applications) {
  for (std::size_t later = 1; later < applications.size(); ++later) {
    for (std::size_t earlier = 0; earlier < later; ++earlier) {
      formula = formula & agreement(applications[earlier], applications[later]);
    }
  }
  return formula;
}

using Clashes = std::vector<std::pair<Term, Term>>;

/// Each application that has the arguments of an earlier one but another value, with that one.
Clashes clashes_in(const FlatEvaluator& values, const std::vector<std::vector<Term>>& functions) {
  Clashes clashes;
  for (const std::vector<Term>& applications : functions) {
    std::map<std::vector<Bits>, Term> first_at;
    for (const Term application : applications) {
      std::vector<Bits> arguments;
      for (const Term argument : application.operands()) arguments.push_back(values[argument]);
      const Term first = first_at.try_emplace(std::move(arguments), application).first->second;
      if (values[first] != values[application]) clashes.emplace_back(first, application);
    }
  }
  return clashes;
}

/// A solver gives unrelated pointers one value. Moving them apart, where the formula allows, saves most lemmas.
void spread_arguments(FlatEvaluator& values, Term formula, const Clashes& clashes) {
  std::vector<Term> arguments;
  for (const auto& [first, later] : clashes) {
    for (const Term side : {later, first})
      arguments.insert(arguments.end(), side.operands().begin(), side.operands().end());
  }
  std::size_t moves = 0;
  for (const Term term : subterms(arguments)) {
    if (term.op() != Op::input || term.width() < 32) continue;
    if (++moves * values.size() > evaluations_for_spreading) break;
    const Bits before = values[term];
    values.set(term, before + (Bits(moves) << 16U));
    values.run();
    if (values[formula] == 0) values.set(term, before);
  }
  values.run();
}

/// A product or a quotient as an unknown function of these operands.
Term unknown_result(Term term, Term a, Term b) {
  constexpr unsigned word = 64;
  if (term.op() != Op::mul || (term[0].maybe_ones() | term[1].maybe_ones()) >> word != 0) {
    const Term unknown = input("\1operation " + std::to_string(static_cast<int>(term.op())), term.width(), {a, b});
    // Drivers write an alignment now as a remainder and now as a mask.
    const Term below = b - constant(1, b.width());
    return term.op() == Op::urem ? ite(is_zero(b & below), a & below, unknown) : unknown;
  }
  // One function of sorted words gives products of every width, with their factors in either order.
  a = resize(a, word);
  b = resize(b, word);
  const Term swapped = ult(b, a);
  return resize(input("\1product", 2 * word, {ite(swapped, b, a), ite(swapped, a, b)}), term.width());
}

}  // namespace

Answer with_functions(Term formula, unsigned steps, const Strategy& strategy) {
  const std::vector<std::vector<Term>> functions = applications_in(formula);
  Term constrained = formula;
  for (std::uint64_t spent = 0, round = 0; spent < steps; spent += steps_per_round, ++round) {
    Answer answer = strategy(constrained, static_cast<unsigned>(steps - spent));
    answer.steps = spent += answer.steps;
    if (answer.satisfiable != Satisfiable::yes || Evaluator(answer.witness)(formula) != 0) return answer;
    FlatEvaluator values(subterms(std::array{constrained, formula}));
    for (const auto& [input, value] : answer.witness) values.set(input, value);
    values.run();
    spread_arguments(values, constrained, clashes_in(values, functions));
    answer.witness = values.assignment();
    if (Evaluator(answer.witness)(formula) != 0) return answer;
    const Clashes clashes = clashes_in(values, functions);
    if (clashes.empty()) return {.steps = spent};
    for (const auto& [first, later] : clashes) constrained = constrained & agreement(first, later);
    for (const std::vector<Term>& applications : functions) {
      if (round == 0 && applications.size() <= few_applications)
        constrained = with_all_lemmas(constrained, applications);
    }
  }
  return {.steps = steps};
}

Term rebuilt(Term term, const Substitution& replacements) {
  std::vector<Term> operands = term.operands();
  for (Term& operand : operands) operand = replacements.at(operand);
  return operands == term.operands() ? term : with_operands(term, std::move(operands));
}

Answer by_abstraction(Term formula, unsigned steps) {
  Substitution abstract;
  bool found_any = false;
  for (const Term term : subterms(formula)) {
    const Op op = term.op();
    if (!multiplies_or_divides(op)) {
      abstract[term] = rebuilt(term, abstract);
      continue;
    }
    abstract[term] =
        unknown_result(term, abstract.at(term[0]), abstract.at(term[1])) & constant(term.maybe_ones(), term.width());
    found_any = true;
  }
  if (!found_any) return {};
  const Answer answer = with_functions(abstract.at(formula), steps, by_bit_blasting);
  if (answer.satisfiable != Satisfiable::no) return {.steps = answer.steps};
  return {.satisfiable = Satisfiable::no, .strategy = "bit-blasting, products unread", .steps = answer.steps};
}

}  // namespace pmu::model
