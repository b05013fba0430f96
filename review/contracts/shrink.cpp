#include "review/contracts/shrink.hpp"

#include <algorithm>
#include <span>

namespace pmu::review::inline symbolic {
namespace {

/// In terms evaluated.
constexpr std::size_t budget = 600'000;

class Shrinker {
 public:
  Shrinker(World& world, Term formula, model::Assignment witness) : world_(world), witness_(std::move(witness)) {
    focus(formula);
  }

  model::Assignment run() {
    std::vector<Term> inputs = model::inputs_of(formula_);
    simplify(inputs);

    // Only the inputs that resisted are left to work on, in a much smaller formula.
    model::Substitution settled;
    std::erase_if(inputs, [&](Term input) {
      const bool done = witness_[input] == simplest(input);
      if (done && !is_pointer(input)) settled[input] = model::constant(witness_[input], input.width());
      return done;
    });
    const Term whole = formula_;
    const model::Assignment safe = witness_;
    const Term reduced = model::substitute(formula_, settled);
    if (model::Evaluator(witness_)(reduced) != 0) focus(reduced);
    spent_ = 0;
    for (int pass = 0; pass < 2; ++pass) std::ranges::for_each(inputs, [this](Term input) { lower(input); });
    return model::Evaluator(witness_)(whole) != 0 ? witness_ : safe;
  }

 private:
  void focus(Term formula) {
    formula_ = formula;
    size_ = model::size_of(formula);
  }

  bool is_pointer(Term input) const {
    const Input* known = world_.find(input);
    return known != nullptr && known->label->is_pointer && input.width() == world_.pointer_width();
  }

  Bits simplest(Term input) { return is_pointer(input) ? world_.home(input) : 0; }

  bool accept(model::Assignment changed) {
    if (spent_ > budget) return false;
    spent_ += size_;
    if (model::Evaluator(changed)(formula_) == 0) return false;
    witness_ = std::move(changed);
    return true;
  }

  bool accept(Term input, Bits value) {
    model::Assignment changed = witness_;
    changed[input] = value;
    return accept(std::move(changed));
  }

  /// All at once, or else by halves.
  void simplify(std::span<const Term> inputs) {
    if (spent_ > budget) return;
    model::Assignment changed = witness_;
    for (const Term input : inputs) changed[input] = simplest(input);
    if (changed == witness_ || accept(std::move(changed)) || inputs.size() == 1) return;
    simplify(inputs.first(inputs.size() / 2));
    simplify(inputs.subspan(inputs.size() / 2));
  }

  void lower(Term input) {
    if (spent_ > budget || witness_[input] == simplest(input) || accept(input, simplest(input))) return;
    if (is_pointer(input)) {
      accept(input, 0);
      return;
    }
    for (unsigned bit = 0; bit < input.width() && Bits(1) << bit < witness_[input]; ++bit) {
      if (accept(input, Bits(1) << bit)) return;
    }
    for (unsigned bit = input.width(); bit-- > 0;) {
      if ((witness_[input] >> bit & 1U) != 0) accept(input, witness_[input] ^ Bits(1) << bit);
    }
  }

  World& world_;
  model::Assignment witness_;
  Term formula_;
  std::size_t size_ = 0;
  std::size_t spent_ = 0;
};

}  // namespace

model::Assignment shrink(World& world, Term formula, model::Assignment witness) {
  // Each try copies the values, so only the formula's own are given.
  model::Assignment own;
  for (const Term input : model::inputs_of(formula)) own.insert(witness.extract(input));
  model::Assignment shrunk = Shrinker(world, formula, std::move(own)).run();
  shrunk.merge(witness);
  return shrunk;
}

}  // namespace pmu::review::inline symbolic
