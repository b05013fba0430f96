#include "review/contracts/inquiry.hpp"

#include <algorithm>
#include <unordered_set>

#include "review/contracts/shrink.hpp"

namespace pmu::review::inline symbolic {
namespace {

using model::Satisfiable;

constexpr unsigned polish_steps = 100'000;
/// After so many queries' worth of solver steps on one function, only easy ones are still answered.
constexpr unsigned queries_in_full = 4;
/// And after so many, none.
constexpr unsigned queries_in_all = 6;
constexpr unsigned least_share = 500'000;
constexpr std::uint64_t least_steps_per_term = 200;
constexpr std::size_t largest_plain_formula = 800;
/// What the searches before Z3 cost.
constexpr std::uint64_t steps_per_term = 30;

}  // namespace

unsigned Inquiry::steps_allowed(unsigned most) const {
  const std::uint64_t overrun = allowance_ != nullptr ? allowance_->spent / allowance_->limit : 0;
  if (steps_spent_ > std::uint64_t{queries_in_all} * std::max(steps_, least_share) || overrun > 1) return 0;
  if (steps_spent_ > std::uint64_t{queries_in_full} * steps_ || overrun > 0) return polish_steps;
  return std::min(steps_, most);
}

void Inquiry::spend(std::uint64_t steps) {
  steps_spent_ += steps;
  if (allowance_ != nullptr) allowance_->spent += steps;
}

bool Inquiry::plainly_never(Term formula) {
  return !model::is_larger(formula, largest_plain_formula) && solve(formula, brief).satisfiable == Satisfiable::no;
}

bool Inquiry::start_where(Term formula) {
  const model::Answer& answer = solve(formula, brief);
  if (answer.satisfiable != Satisfiable::yes) return false;
  for (const auto& [input, value] : shrink(world_, formula, answer.witness)) start_[input] = value;
  return true;
}

const Summary& Inquiry::run(const Program& program, const std::string& function, const Limits& limits) {
  return summaries_.emplace_back(execute(program, function, world_, limits));
}

const model::Answer& Inquiry::solve(Term formula, unsigned most_steps) {
  const auto [entry, is_new] = answers_.try_emplace(formula);
  // A brief try that failed must not stand in for a thorough one.
  const unsigned steps = steps_allowed(most_steps);
  if (is_new || (!entry->second.decided() && steps > steps_given_[formula])) {
    steps_given_[formula] = steps;
    for (; homed_ < world_.inputs().size(); ++homed_) {
      const Term input = world_.inputs()[homed_];
      if (world_.find(input)->label->is_pointer) start_[input] = world_.home(input);
    }
    // The last witness often serves again.
    if (!last_witness_.empty() && model::Evaluator(last_witness_)(formula) != 0)
      return entry->second = {Satisfiable::yes, last_witness_};
    const std::size_t size = model::size_of(formula);
    const bool too_large = allowance_ != nullptr && size > allowance_->limit / least_steps_per_term;
    if ((steps == 0 || too_large) && !formula.is_constant()) return entry->second;
    entry->second = model::solve(formula, {steps, &start_, true});
    if (entry->second.satisfiable == Satisfiable::yes) last_witness_ = entry->second.witness;
    spend(entry->second.steps + steps_per_term * size);
  }
  return entry->second;
}

/// Each pointer is at its home, is null or an error, or is the address of a global; or of an object of its own type.
Term Inquiry::sensible_pointers(Term formula, bool may_coincide) {
  std::unordered_set<Term> dereferenced;
  for (const Summary& summary : summaries_) dereferenced.insert(summary.pointers.begin(), summary.pointers.end());
  std::vector<Term> pointers;
  std::vector<std::pair<Term, Term>> compared;
  for (const Term term : model::subterms(formula)) {
    if (term.op() == model::Op::input && dereferenced.contains(term)) pointers.push_back(term);
    if (term.op() == model::Op::eq) compared.emplace_back(term[0], term[1]);
  }
  Term all = model::truth(true);
  for (const Term pointer : pointers) {
    Term sensible = model::eq(pointer, world_.address(world_.home(pointer))) |
                    model::ule(pointer + world_.address(largest_error_number), world_.address(largest_error_number));
    for (const auto& [left, right] : compared) {
      const bool is_global = right.is_constant() && world_.object_near(right.value()) != nullptr;
      if (is_global && right.width() == pointer.width() && (left == pointer || may_coincide))
        sensible = sensible | model::eq(pointer, right);
    }
    for (const Term other : may_coincide ? pointers : std::vector<Term>()) {
      if (world_.find(other)->label->pointee == world_.find(pointer)->label->pointee) {
        sensible = sensible | model::eq(pointer, world_.address(world_.home(other)));
      }
    }
    all = all & sensible;
  }
  return all;
}

model::Assignment Inquiry::completed(Term formula, const model::Assignment& witness) {
  model::Assignment all;
  for (const Term input : world_.inputs()) {
    if (world_.find(input)->label->is_pointer) all[input] = world_.home(input);
  }
  model::Evaluator given(witness);
  given(formula);
  for (const Term input : model::inputs_of(formula)) all[input] = given(input);
  // The formula's inputs are evaluated first, so that any other at the same address takes their value.
  model::Evaluator values(all);
  values(formula);
  for (const Term input : world_.inputs()) all[input] = values(input);
  return all;
}

std::string Inquiry::replayed(const std::vector<Call>& calls, const model::Assignment& witness) {
  model::Evaluator outer(witness);
  for (const Call& call : calls) {
    model::Assignment given = witness;
    // Which read of a device an input stands for may hang on what was replaced.
    for (const Term input : call.inputs.empty() ? std::vector<Term>() : world_.inputs()) {
      if (call.inputs.contains(input) || !input.operands().empty())
        given[input] = outer(model::substitute(input, call.inputs));
    }
    model::Evaluator values(given);
    for (const Term input : world_.inputs()) {
      if (call.inputs.contains(input)) values(input);
    }
    if (std::string mismatch = replay(*call.summary, world_, values, call.replayed); !mismatch.empty()) return mismatch;
  }
  return "";
}

Search Inquiry::find(Term formula, const std::vector<Call>& calls, const std::vector<Term>& least) {
  for (const Call& call : calls) formula = formula & model::substitute(call.summary->exact(), call.inputs);
  const model::Answer& first = solve(formula);
  if (first.satisfiable != Satisfiable::yes) return {.found = first.satisfiable, .obstacle = solver_limit};

  Search search{.obstacle = "it needs pointers to unrelated objects to overlap"};
  for (const bool may_coincide : {false, true}) {
    const Term placed = formula & sensible_pointers(formula, may_coincide);
    model::Assignment witness = shrink(world_, formula, first.witness);
    if (model::Evaluator(witness)(placed) == 0) {
      const model::Answer& answer = solve(placed);
      if (!answer.decided()) search.obstacle = solver_limit;
      if (answer.satisfiable != Satisfiable::yes) continue;
      witness = shrink(world_, placed, answer.witness);
    }
    if (!least.empty()) {
      witness = model::least_witness(placed, std::move(witness), least, {polish_steps, &start_, true});
      Term kept = placed;
      model::Evaluator values(witness);
      values(placed);
      for (const Term term : least) kept = kept & model::ule(term, model::constant(values(term), term.width()));
      witness = shrink(world_, kept, std::move(witness));
    }
    search.witness = completed(placed, witness);
    search.obstacle = replayed(calls, search.witness);
    if (search.obstacle.empty()) search.found = Satisfiable::yes;
    if (!search.obstacle.empty()) search.obstacle = "the solver's counterexample did not replay: " + search.obstacle;
    break;
  }
  return search;
}

}  // namespace pmu::review::inline symbolic
