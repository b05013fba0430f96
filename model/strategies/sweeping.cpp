// Two versions of one computation mostly part early and meet again. Subterms that agree on many samples are proved
// equal while they are small, and merged; all that is built on them then merges by itself.
#include <algorithm>
#include <random>
#include <unordered_set>

#include "model/strategies/flat_evaluator.hpp"
#include "model/strategies/strategies.hpp"

namespace pmu::model {
namespace {

constexpr unsigned samples = 64;
constexpr unsigned deepest_split = 5;
constexpr std::size_t largest_to_split = 500;
constexpr unsigned steps_per_pair = 200'000;
/// What starting Z3 costs.
constexpr unsigned steps_per_attempt = 8'000;
/// Where so many pairs only look alike, the samples miss what matters.
constexpr unsigned most_failures = 100;

/// A hash of each term's values; none for a term that never varied, which says too little.
std::unordered_map<Term, std::uint64_t> signatures(const std::vector<Term>& terms) {
  FlatEvaluator evaluator(terms);
  std::mt19937_64 random;  // with its fixed seed, so that answers repeat
  std::vector<std::uint64_t> hashes(terms.size());
  std::vector<Bits> first(terms.size());
  std::vector<bool> varied(terms.size());
  for (unsigned sample = 0; sample < samples; ++sample) {
    for (const Term input : evaluator.inputs()) {
      const std::uint64_t kind = random() % 8;
      evaluator.set(input, kind < 2 ? 0 : kind < 4 ? random() % 64 : kind < 6 ? random() >> (random() % 64) : random());
    }
    evaluator.run();
    for (std::size_t index = 0; index < terms.size(); ++index) {
      const Bits value = evaluator[terms[index]];
      if (sample == 0) first[index] = value;
      if (value != first[index]) varied[index] = true;
      const std::uint64_t mixed =
          (hashes[index] ^ static_cast<std::uint64_t>(value ^ value >> 64U)) * 0x9e3779b97f4a7c15;
      hashes[index] = (mixed ^ mixed >> 29U) + terms[index].width();
    }
  }
  std::unordered_map<Term, std::uint64_t> found;
  for (std::size_t index = 0; index < terms.size(); ++index) {
    if (varied[index]) found.emplace(terms[index], hashes[index]);
  }
  return found;
}

/// The claim that they differ, with the hard arithmetic that they share left unread.
Term differ(Term a, Term b) {
  const std::vector<Term> in_a = subterms_outside_inputs(a);
  const std::unordered_set<Term> shared(in_a.begin(), in_a.end());
  Substitution unread;
  for (const Term term : subterms_outside_inputs(b)) {
    const Op op = term.op();
    const bool shifts = is_shift(op) && !term[1].is_constant();
    if (shared.contains(term) && (shifts || multiplies_or_divides(op))) {
      unread[term] =
          input("\1shared " + std::to_string(term.id()), term.width()) & constant(term.maybe_ones(), term.width());
    }
  }
  return substitute(ne(a, b), unread);
}

/// Whether the formula simplifies to false whichever way a few of its choices go. In the branch where two terms are
/// equal, one stands for the other.
bool falls_apart(Term formula, unsigned depth) {
  if (formula.is_constant() || depth == 0) return formula.is_false();
  Term condition;
  std::unordered_map<Term, unsigned> uses;
  for (const Term term : subterms_outside_inputs(formula)) {
    if (term.op() == Op::ite) {
      const unsigned count = ++uses[term[0]];
      if (!condition || count > uses[condition]) condition = term[0];
    }
    if (!condition && term.op() == Op::eq && (term[0].op() == Op::input || term[1].op() == Op::input)) condition = term;
  }
  if (!condition) return false;
  Substitution taken{{condition, truth(true)}};
  if (condition.op() == Op::eq) {
    const bool first_is_simpler = !condition[1].is_constant() && condition[0].id() < condition[1].id();
    taken[condition[first_is_simpler ? 1 : 0]] = condition[first_is_simpler ? 0 : 1];
  }
  return falls_apart(substitute(formula, taken), depth - 1) &&
         falls_apart(substitute(formula, {{condition, truth(false)}}), depth - 1);
}

Term swept(Term formula, unsigned steps, std::uint64_t& spent) {
  const std::vector<Term> terms = subterms(formula);
  const std::unordered_map<Term, std::uint64_t> signature = signatures(terms);
  std::unordered_map<std::uint64_t, Term> first_with;
  Substitution merged;
  unsigned failures = 0;
  for (const Term term : terms) {
    Term current = rebuilt(term, merged);
    if (const auto known = signature.find(term); known != signature.end() && !current.is_constant()) {
      const Term earlier = first_with.try_emplace(known->second, current).first->second;
      if (earlier != current && earlier.width() == current.width() && spent < steps && failures < most_failures) {
        const Term claim = differ(earlier, current);
        const Answer answer =
            falls_apart(claim, deepest_split) ? Answer{Satisfiable::no} : by_bit_blasting(claim, steps_per_pair);
        spent += answer.steps + steps_per_attempt;
        if (answer.satisfiable == Satisfiable::no)
          current = earlier;
        else
          ++failures;
      }
    }
    merged[term] = current;
  }
  return merged.at(formula);
}

}  // namespace

Answer by_sweeping(Term formula, unsigned steps, const Strategy& then) {
  std::uint64_t spent = 0;
  if (!is_larger(formula, largest_to_split) && falls_apart(formula, 2 * deepest_split))
    return {Satisfiable::no, {}, "cases of its choices"};
  const Term smaller = swept(formula, steps / 2, spent);
  Answer answer = smaller.is_false() ? Answer{Satisfiable::no} : then(smaller, steps);
  answer.steps += spent;
  if (smaller != formula) answer.strategy = "merging equal subterms";
  // Inputs may have been rebuilt, so a witness counts only if it carries over.
  if (answer.satisfiable == Satisfiable::yes && Evaluator(answer.witness)(formula) == 0) return then(formula, steps);
  return answer;
}

}  // namespace pmu::model
