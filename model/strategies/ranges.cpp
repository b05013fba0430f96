// A counter's width matters to most formulas only through its mask, 2^width - 1. With the mask as a variable, and
// masking as a remainder, one linear query over the integers covers every width.
#include <algorithm>
#include <utility>

#include "model/strategies/flat_evaluator.hpp"
#include "model/strategies/strategies.hpp"

namespace pmu::model {
namespace {

constexpr unsigned widest = 64;

std::vector<Term> conjuncts_of(Term formula) {
  std::vector<Term> found;
  std::unordered_map<Term, bool> seen;
  for (std::vector<Term> pending{formula}; !pending.empty();) {
    const Term term = pending.back();
    pending.pop_back();
    if (!seen.emplace(term, true).second) continue;
    if (term.op() == Op::bit_and) {
      pending.insert(pending.end(), {term[0], term[1]});
    } else if (term.op() == Op::bit_not && term[0].op() == Op::bit_or) {
      pending.insert(pending.end(), {~term[0][0], ~term[0][1]});
    } else {
      found.push_back(term);
    }
  }
  return found;
}

/// Rewrites a formula into one that is satisfiable if the original is.
class OverMask {
 public:
  OverMask(Term formula, Term width) : formula_(formula), width_(width), terms_(subterms(formula)) {
    for (const Term term : terms_) {
      const bool derived =
          term.op() != Op::input && std::ranges::all_of(term.operands(), [this](Term used) { return of_width(used); });
      if (term == width || derived) tables_[term];
    }
  }

  /// What the formula demands of the width alone.
  Term bounds() const {
    Term all = truth(true);
    for (const Term conjunct : conjuncts_of(formula_)) {
      if (of_width(conjunct.op() == Op::bit_not ? conjunct[0] : conjunct)) all = all & conjunct;
    }
    return all;
  }

  /// For widths from 1 to 64.
  Term rewritten() {
    tabulate();
    if (widths_.empty()) return truth(false);
    for (const Term term : terms_) new_[term] = of_width(term) ? from_table(term) : rewrite(term);
    return new_.at(formula_) & ule(number(all_ones(widths_.front()), widest), mask_) &
           ule(mask_, number(all_ones(widths_.back()), widest));
  }

 private:
  static Term number(Bits value, unsigned bits) { return constant(value, bits); }
  bool of_width(Term term) const { return tables_.contains(term); }
  Term mask(unsigned bits) const { return resize(mask_, bits); }

  void tabulate() {
    const Term allowed = bounds();
    std::vector<Term> roots{allowed};
    for (const auto& [term, table] : tables_) roots.push_back(term);
    FlatEvaluator evaluator(subterms(roots));
    for (unsigned width = 1; width <= std::min<Bits>(widest, all_ones(width_.width())); ++width) {
      evaluator.set(width_, width);
      evaluator.run();
      if (evaluator[allowed] == 0) continue;
      widths_.push_back(width);
      for (auto& [term, table] : tables_) table.push_back(evaluator[term]);
    }
  }

  /// Whether the term is this function of the width, at every allowed width.
  template <class Function>
  bool follows(Term term, Function function) const {
    if (!of_width(term)) return false;
    return std::ranges::equal(tables_.at(term), widths_, {}, {},
                              [&](unsigned width) { return Bits(function(width)) & all_ones(term.width()); });
  }

  bool is_mask(Term term) const { return widths_.back() <= term.width() && follows(term, all_ones); }
  bool is_range(Term term) const {
    return follows(term, [](unsigned width) { return all_ones(width) + 1; });
  }

  Term from_table(Term term) {
    const unsigned bits = term.width();
    const Bits first = tables_.at(term).front();
    if (follows(term, [first](unsigned) { return first; })) return number(first, bits);
    for (unsigned edge = 1; bits == 1 && edge < widest; ++edge) {
      const Term narrow = ule(mask_, number(all_ones(edge), widest));
      if (follows(term, [&](unsigned width) { return width <= edge ? first : ~first; }))
        return first != 0 ? narrow : ~narrow;
    }
    for (unsigned shift = 0; shift < 3; ++shift) {
      for (const Bits offset : {0U, 1U}) {
        if (!follows(term, [&](unsigned width) { return (all_ones(width) >> shift) + offset; })) continue;
        return resize(lshr(mask_, number(shift, widest)), bits) + number(offset, bits);
      }
    }
    if (follows(term, [](unsigned width) { return Bits(2) << width; }))
      return mask(bits) + mask(bits) + number(2, bits);
    return input("\1of the width " + std::to_string(term.id()), bits);
  }

  /// The original term's value modulo the range, for a term at least as wide as the counter.
  Term reduced(Term term, unsigned depth = 0) {
    if (const auto known = reduced_.find(term); known != reduced_.end()) return known->second;
    return reduced_[term] = reduce(term, depth + 1);
  }

  Term reduce(Term term, unsigned depth) {
    constexpr unsigned deepest = 200;
    const unsigned bits = term.width();
    const Term all = mask(bits);
    const Term one = number(1, bits);
    if (is_range(term)) return number(0, bits);
    if (is_mask(term) || term.is(all_ones(bits))) return all;
    const Op op = depth < deepest && !of_width(term) ? term.op() : Op::input;
    if (op == Op::add || op == Op::sub) {
      const Term a = reduced(term[0], depth);
      const Term b = reduced(term[1], depth);
      return op == Op::sub ? difference(a, b) : ite(ult(all - b, a), a - (all - b) - one, a + b);
    }
    if (op == Op::ite) return ite(new_.at(term[0]), reduced(term[1], depth), reduced(term[2], depth));
    if (op == Op::bit_not) return all - reduced(term[0], depth);
    if (const Term masked = op == Op::bit_and ? masked_in(term) : Term()) return reduced(masked, depth);
    const Term value = new_.at(term);
    const Term unknown = input("\1remainder", bits, {value});
    const Term once_over = value - all - one;
    return ite(ule(value, all), value, ite(ule(once_over, all), once_over, ite(ule(unknown, all), unknown, all)));
  }

  /// Of two reduced values.
  Term difference(Term a, Term b) const {
    return ite(ult(a, b), mask(a.width()) - (b - a) + number(1, a.width()), a - b);
  }

  Term masked_in(Term conjunction) const {
    return is_mask(conjunction[0]) ? conjunction[1] : is_mask(conjunction[1]) ? conjunction[0] : Term();
  }

  /// The reduced `x`, if the term is `x << amount`.
  Term unshifted(Term term, Term amount) {
    const auto shifted = [amount](Term part) { return part.op() == Op::shl && part[1] == amount; };
    if (shifted(term)) return reduced(term[0]);
    if (term.op() != Op::sub || !shifted(term[0]) || !shifted(term[1])) return {};
    const Term minuend = reduced(term[0][0]);
    return difference(minuend, reduced(term[1][0]));
  }

  Term rewrite(Term term) {
    const unsigned bits = term.width();
    if (term.op() == Op::bit_and && bits > 1) {
      if (const Term masked = masked_in(term)) return reduced(masked);
    }
    const bool shifts_down = term.op() == Op::lshr || term.op() == Op::ashr;
    if (shifts_down && widths_.back() <= bits && follows(term[1], [bits](unsigned width) { return bits - width; })) {
      if (const Term low = unshifted(term[0], term[1])) {
        const Term negative = ult(lshr(mask(bits), number(1, bits)), low);
        return term.op() == Op::lshr ? low : ite(negative, low + ~mask(bits), low);
      }
    }
    return rebuilt(term, new_);
  }

  Term formula_;
  Term width_;
  std::vector<Term> terms_;
  Term mask_ = input("\1mask", widest);
  std::vector<unsigned> widths_;
  std::unordered_map<Term, std::vector<Bits>> tables_;  ///< the values, by width, of terms that depend on nothing else
  Substitution new_;
  Substitution reduced_;
};

}  // namespace

Answer by_symbolic_range(Term formula, unsigned steps) {
  Term width = width_input(formula);
  if (!width || width.width() == 1) return {};
  if (width.op() != Op::input) {
    // The tables need a width that can be set at will.
    const Term computed = std::exchange(width, input("\1width", width.width()));
    formula = substitute(formula, {{computed, width}});
    if (std::ranges::count(inputs_of(formula), width) == 0) return {};
  }
  OverMask over_mask(formula, width);
  Answer answer = with_functions(over_mask.rewritten(), steps, by_integers);
  if (answer.satisfiable == Satisfiable::no) {
    const Term last = constant(std::min<Bits>(widest, all_ones(width.width())), width.width());
    const Term other_width = over_mask.bounds() & (is_zero(width) | ult(last, width));
    if (by_bit_blasting(other_width, steps).satisfiable == Satisfiable::no) {
      return {.satisfiable = Satisfiable::no, .strategy = "integers, any range", .steps = answer.steps};
    }
  }
  return {.steps = answer.steps};
}

}  // namespace pmu::model
