// A word that knows when an undefined operation led to it. A shift by the word's width, or a division by zero, has a
// value in a solver and in a lane, but none in C.
#pragma once

#include <concepts>
#include <pmu/word.hpp>

#include "model/term.hpp"

namespace pmu::model {

// A Form says how words are held and computed:
//
//   Value, Mask                a word and a truth value; masks have &, |, ^ and ~
//   Wide                       a Form of at least twice the width
//   bits()                     its width now; at most `most_bits`, and standing for a word of `real_bits`
//   constant(u64), mask(bool), choose(mask, a, b), widen(a), narrow(wide)
//   apply<Op>(a, b), apply_not(a), shift<Op>(a, literal), compare<Op>(a, b)

template <class Mask>
struct CheckedTruth {
  Mask value;
  Mask undefined;

  friend CheckedTruth operator!(const CheckedTruth& a) { return {~a.value, a.undefined}; }
  friend CheckedTruth operator&&(const CheckedTruth& a, const CheckedTruth& b) {
    return {a.value & b.value, a.undefined | b.undefined};
  }
  friend CheckedTruth operator||(const CheckedTruth& a, const CheckedTruth& b) { return !(!a && !b); }
  friend CheckedTruth operator!=(const CheckedTruth& a, const CheckedTruth& b) {
    return {a.value ^ b.value, a.undefined | b.undefined};
  }
  /// Like `&&` on bools, it never reaches an undefined `b` when `a` is false.
  friend CheckedTruth and_then(const CheckedTruth& a, const CheckedTruth& b) {
    return {a.value & b.value, a.undefined | (a.value & b.undefined)};
  }
  friend CheckedTruth operator==(const CheckedTruth& a, const CheckedTruth& b) { return !(a != b); }
};

template <class Form>
struct CheckedWord {
  using Value = typename Form::Value;
  using Mask = typename Form::Mask;
  using Truth = CheckedTruth<Mask>;
  using In = const CheckedWord&;

  Value value;
  Mask undefined;

  CheckedWord(u64 constant = 0) : CheckedWord(Form::constant(constant), Form::mask(false)) {}
  CheckedWord(const Value& held, const Mask& is_undefined) : value(held), undefined(is_undefined) {}
  static CheckedWord of(const Value& held) { return {held, Form::mask(false)}; }
  static Truth truth(const Mask& held) { return {held, Form::mask(false)}; }
  static CheckedWord bits() { return Form::bits(); }

  friend CheckedWord operator+(In a, In b) { return apply<Op::add>(a, b); }
  friend CheckedWord operator-(In a, In b) { return apply<Op::sub>(a, b); }
  friend CheckedWord operator*(In a, In b) { return apply<Op::mul>(a, b); }
  friend CheckedWord operator&(In a, In b) { return apply<Op::bit_and>(a, b); }
  friend CheckedWord operator|(In a, In b) { return apply<Op::bit_or>(a, b); }
  friend CheckedWord operator^(In a, In b) { return apply<Op::bit_xor>(a, b); }
  friend CheckedWord operator~(In a) { return {Form::apply_not(a.value), a.undefined}; }
  friend CheckedWord operator/(In a, In b) { return apply<Op::udiv>(a, b).undefined_if(b == 0); }
  friend CheckedWord operator%(In a, In b) { return apply<Op::urem>(a, b).undefined_if(b == 0); }
  friend CheckedWord operator<<(In a, In b) { return apply<Op::shl>(a, b).undefined_if(b >= bits()); }
  friend CheckedWord operator>>(In a, In b) { return apply<Op::lshr>(a, b).undefined_if(b >= bits()); }
  friend CheckedWord operator<<(In a, std::integral auto literal) {
    return shifted<Op::shl>(a, static_cast<u64>(literal));
  }
  friend CheckedWord operator>>(In a, std::integral auto literal) {
    return shifted<Op::lshr>(a, static_cast<u64>(literal));
  }

  friend Truth operator==(In a, In b) { return compare<Op::eq>(a, b); }
  friend Truth operator!=(In a, In b) { return !(a == b); }
  friend Truth operator<(In a, In b) { return compare<Op::ult>(a, b); }
  friend Truth operator>(In a, In b) { return b < a; }
  friend Truth operator<=(In a, In b) { return !(b < a); }
  friend Truth operator>=(In a, In b) { return !(a < b); }
  friend Truth signed_less(In a, In b) { return compare<Op::slt>(a, b); }

  /// Like any call, it evaluates both choices.
  friend CheckedWord select(const Truth& condition, In a, In b) {
    return {Form::choose(condition.value, a.value, b.value), condition.undefined | a.undefined | b.undefined};
  }

  friend CheckedWord bit_length(In a) {
    CheckedWord length = 0;
    CheckedWord rest = a;
    for (u64 step = Form::most_bits / 2; step != 0; step /= 2) {
      const Truth longer = (rest >> step) != 0;
      rest = select(longer, rest >> step, rest);
      length = length | select(longer, CheckedWord(step), CheckedWord(0));
    }
    return length + rest;
  }
  friend CheckedWord lowest_bit(In a) { return bit_length(~a & (a - 1)); }

  friend Halves<CheckedWord> multiply_wide(In a, In b) {
    const auto product = a.widened() * b.widened();
    return {narrowed(product >> bits().widened()), narrowed(product)};
  }

  /// The same number in a word of at least twice the width.
  auto widened() const { return CheckedWord<typename Form::Wide>(Form::widen(value), undefined); }
  static CheckedWord narrowed(const auto& wide) { return {Form::narrow(wide.value), wide.undefined}; }

 private:
  template <Op op>
  static CheckedWord apply(In a, In b) {
    return {Form::template apply<op>(a.value, b.value), a.undefined | b.undefined};
  }

  template <Op op>
  static Truth compare(In a, In b) {
    return {Form::template compare<op>(a.value, b.value), a.undefined | b.undefined};
  }

  /// A literal amount was written for the real word. In a scaled one it may shift every bit out.
  template <Op op>
  static CheckedWord shifted(In a, u64 amount) {
    return {Form::template shift<op>(a.value, amount), a.undefined | Form::mask(amount >= Form::real_bits)};
  }

  CheckedWord undefined_if(const Truth& condition) const { return {value, undefined | condition.value}; }
};

}  // namespace pmu::model
