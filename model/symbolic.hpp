// The word as a solver term. `Symbolic::of(term)` takes a 64-bit term and `Symbolic::truth(term)` a one-bit one;
// `.value` gives either back, and `.undefined` the condition under which C would leave it undefined.
#pragma once

#include "model/checked_word.hpp"

namespace pmu::model {

template <unsigned width, unsigned real_width = 64>
struct TermForm {
  using Value = Term;
  using Mask = Term;
  using Wide = TermForm<2 * width, 2 * real_width>;
  static constexpr u64 most_bits = std::bit_ceil(width);
  static constexpr u64 real_bits = real_width;

  static u64 bits() { return width; }
  static Term constant(u64 value) { return model::constant(value, width); }
  static Term mask(bool value) { return truth(value); }
  static Term choose(Term condition, Term a, Term b) { return ite(condition, a, b); }
  static Term widen(Term a) { return resize(a, 2 * width); }
  static Term narrow(Term a) { return resize(a, width); }
  static Term apply_not(Term a) { return ~a; }

  template <Op op>
  static Term apply(Term a, Term b) {
    return binary(op, a, b);
  }

  template <Op op>
  static Term compare(Term a, Term b) {
    return binary(op, a, b);
  }

  template <Op op>
  static Term shift(Term a, u64 amount) {
    return amount < width ? binary(op, a, constant(amount)) : constant(0);
  }
};

using Symbolic = CheckedWord<TermForm<64>>;
using SymbolicTruth = Symbolic::Truth;

}  // namespace pmu::model
