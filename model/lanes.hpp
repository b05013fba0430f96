// The word as machine integers, many side by side. The compiler picks the instructions.
#pragma once

#include <cstdint>

#include "model/checked_word.hpp"

namespace pmu::model {

/// The width of this thread's scaled words. As a variable, it lets one compiled loop serve every width.
constinit inline thread_local unsigned scaled_bits = 64;

template <class Element, unsigned count>
struct VectorOf {
  // NOLINTNEXTLINE(modernize-use-using): g++ drops the attribute from an alias of a dependent type
  typedef Element Type __attribute__((vector_size(sizeof(Element) * count)));
};

template <class Element, unsigned count>
using Vector = typename VectorOf<Element, count>::Type;

/// `count` words, each in an `Element`: all of it, or if `scaled` its lowest `scaled_bits`. A truth value is a `Flag`
/// of all ones or all zeros. Nothing here may stay a call, since vectors are passed differently on each instruction
/// set.
template <class Element, unsigned count, bool scaled, class Flag = std::make_signed_t<Element>>
struct LaneForm {
  static constexpr u64 most_bits = 8 * sizeof(Element);
  static constexpr u64 real_bits = sizeof(Element) > sizeof(Flag) ? 128 : 64;
  static constexpr unsigned lanes = count;
  using Value = Vector<Element, count>;
  using Mask = Vector<Flag, count>;
  using Wide = LaneForm<std::conditional_t<sizeof(Element) == 2, std::uint32_t, Bits>, count, false, Flag>;

  [[gnu::always_inline]] static u64 bits() { return scaled ? scaled_bits : most_bits; }
  [[gnu::always_inline]] static Value constant(u64 value) { return wrapped(all(value)); }
  [[gnu::always_inline]] static Value all(u64 value) { return Value{} + static_cast<Element>(value); }
  [[gnu::always_inline]] static Mask mask(bool value) { return Mask{} - static_cast<Flag>(value); }
  [[gnu::always_inline]] static Value apply_not(const Value& a) { return wrapped(~a); }
  [[gnu::always_inline]] static auto widen(const Value& a) { return __builtin_convertvector(a, typename Wide::Value); }
  [[gnu::always_inline]] static Value narrow(const auto& a) { return wrapped(__builtin_convertvector(a, Value)); }

  [[gnu::always_inline]] static Value choose(const Mask& condition, const Value& a, const Value& b) {
    return __builtin_convertvector(condition, decltype(a < b)) < 0 ? a : b;
  }

  /// An undefined operation gives some value, and never traps.
  template <Op op>
  [[gnu::always_inline]] static Value apply(const Value& a, const Value& b) {
    if constexpr (op == Op::add) return wrapped(a + b);
    if constexpr (op == Op::sub) return wrapped(a - b);
    if constexpr (op == Op::mul) return wrapped(a * b);
    if constexpr (op == Op::bit_and) return a & b;
    if constexpr (op == Op::bit_or) return a | b;
    if constexpr (op == Op::bit_xor) return a ^ b;
    if constexpr (op == Op::shl) return wrapped(a << (b & all(most_bits - 1)));
    if constexpr (op == Op::lshr) return a >> (b & all(most_bits - 1));
    if constexpr (op == Op::udiv) return quotient(a, b == 0 ? all(1) : b);
    if constexpr (op == Op::urem) return a - apply<Op::udiv>(a, b) * b;
  }

  template <Op op>
  [[gnu::always_inline]] static Value shift(const Value& a, u64 amount) {
    return amount < most_bits ? apply<op>(a, all(amount)) : Value{};
  }

  template <Op op>
  [[gnu::always_inline]] static Mask compare(const Value& a, const Value& b) {
    if constexpr (op == Op::eq) return __builtin_convertvector(a == b, Mask);
    if constexpr (op == Op::ult) return __builtin_convertvector(a < b, Mask);
    if constexpr (op == Op::slt) {
      const Value sign = all(1) << static_cast<Element>(bits() - 1);
      return compare<Op::ult>(a ^ sign, b ^ sign);
    }
  }

 private:
  [[gnu::always_inline]] static Value wrapped(const Value& a) {
    if constexpr (scaled) return a & all(~u64{0} >> (64 - bits()));
    return a;
  }

  /// No vector unit divides integers. A float with more bits than the dividend gives the exact quotient.
  [[gnu::always_inline]] static Value quotient(const Value& a, const Value& b) {
    if constexpr (count > 1 && sizeof(Element) <= 4) {
      using Real = Vector<std::conditional_t<sizeof(Element) == 2, float, double>, count>;
      return __builtin_convertvector(__builtin_convertvector(a, Real) / __builtin_convertvector(b, Real), Value);
    }
    return a / b;
  }
};

/// One word of `scaled_bits`, up to 64.
using Concrete = CheckedWord<LaneForm<u64, 1, true>>;

}  // namespace pmu::model
