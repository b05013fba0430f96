#include "review/execute/path.hpp"

namespace pmu::review::inline symbolic {
namespace {

using model::Op;
using model::Term;

constexpr unsigned look_depth = 3;

/// What knowing `fact` says about `condition`, which is no negation.
std::optional<bool> follows(Term fact, bool fact_holds, Term condition, unsigned depth) {
  if (fact == condition) return fact_holds;
  if (fact.op() == Op::bit_not) return follows(fact[0], !fact_holds, condition, depth);
  if (depth > 0 && fact.op() == (fact_holds ? Op::bit_and : Op::bit_or)) {
    const auto first = follows(fact[0], fact_holds, condition, depth - 1);
    return first ? first : follows(fact[1], fact_holds, condition, depth - 1);
  }
  const bool both_equations = fact.op() == Op::eq && condition.op() == Op::eq;
  if (fact_holds && both_equations && fact[0] == condition[0] && fact[1].is_constant() && condition[1].is_constant()) {
    return false;
  }
  return std::nullopt;
}

}  // namespace

Term Path::condition() const { return last_ ? last_->condition : model::truth(true); }

Path Path::extended(Term branch) const {
  if (branch.is_true()) return *this;
  Path longer;
  longer.last_ = std::make_shared<const Step>(Step{last_, branch, condition() & branch, length() + 1});
  return longer;
}

std::optional<bool> Path::settles(Term condition, unsigned depth) const {
  if (condition.op() == Op::bit_not) {
    const auto inner = settles(condition[0], depth);
    return inner ? std::optional(!*inner) : std::nullopt;
  }
  for (const Step* step = last_.get(); step != nullptr; step = step->earlier.get()) {
    if (const auto known = follows(step->branch, true, condition, look_depth)) return known;
  }
  if (depth == 0 || (condition.op() != Op::bit_and && condition.op() != Op::bit_or)) return std::nullopt;
  const bool decisive = condition.op() == Op::bit_or;
  const auto first = settles(condition[0], depth - 1);
  const auto second = settles(condition[1], depth - 1);
  if (first == decisive || second == decisive) return decisive;
  return first && second ? first : std::nullopt;
}

Term Path::narrowed(Term term) const {
  if (term.width() == 1 && !term.is_constant()) {
    if (const auto known = settles(term, look_depth)) return model::truth(*known);
  }
  while (term.op() == Op::ite) {
    const auto known = settles(term[0], look_depth);
    if (!known) break;
    term = *known ? term[1] : term[2];
  }
  return term;
}

Path Path::shared(Path a, Path b) {
  while (a.last_ != b.last_) {
    Path& longer = a.length() >= b.length() ? a : b;
    longer.last_ = longer.last_->earlier;
  }
  return a;
}

unsigned Path::shared_length(const Path& a, const Path& b) { return shared(a, b).length(); }

std::pair<Term, Term> Path::since(const Path& start) const {
  Term first = model::truth(true);
  Term all = first;
  for (const Step* step = last_.get(); step != start.last_.get(); step = step->earlier.get()) {
    first = step->branch;
    all = first & all;
  }
  return {first, all};
}

Path::Join Path::join(const Path& a, const Path& b) {
  const Path start = shared(a, b);
  const auto [a_first, a_all] = a.since(start);
  const auto [b_first, b_all] = b.since(start);
  return {start.extended(a_all | b_all), a_first == ~b_first ? a_first : a_all};
}

}  // namespace pmu::review::inline symbolic
