// What the arithmetic is written over. For a user, a word is a std::uint64_t. The same templates also run on solver
// terms, on vector lanes and on C text, so they branch with `select`, never with `if`.
#pragma once

#include <bit>
#include <concepts>
#include <cstdint>
#include <type_traits>
#include <utility>

namespace pmu {

using u64 = std::uint64_t;

constexpr u64 select(bool condition, u64 if_true, u64 if_false) { return condition ? if_true : if_false; }

/// Compares two words as two's complement numbers.
constexpr bool signed_less(u64 a, u64 b) { return static_cast<std::int64_t>(a) < static_cast<std::int64_t>(b); }

/// The number of bits that a value needs: 0 for 0.
constexpr u64 bit_length(u64 value) { return static_cast<u64>(std::bit_width(value)); }

/// The index of the lowest set bit: for 0, the word's width.
constexpr u64 lowest_bit(u64 value) { return static_cast<u64>(std::countr_zero(value)); }

/// A number of two words.
template <class W>
struct Halves {
  W high;
  W low;
};

/// What comparing two words gives.
template <class W>
using Truth = decltype(std::declval<W>() == std::declval<W>());

/// An unsigned number that wraps around. Dividing by 0 is undefined, and so is shifting by the word's width or more.
template <class W>
concept Word = (std::same_as<W, u64> || std::is_class_v<W>) && requires(W a, W b, Truth<W> truth) {
  W(u64{1});
  { (a + b - a * b / a) } -> std::same_as<W>;
  { ((~a & b) | (a ^ b)) } -> std::same_as<W>;
  { (a << b) >> b } -> std::same_as<W>;
  { (a < b && !truth) || signed_less(a, b) } -> std::same_as<Truth<W>>;
  { select(truth, a, b) } -> std::same_as<W>;
};

/// A parameter that takes no part in deduction, so that callers can pass integers of any type.
template <class W>
using Arg = std::type_identity_t<W>;

/// The word's own width: 64, unless the enumerator has scaled it down.
template <Word W>
constexpr W word_bits() {
  if constexpr (std::same_as<W, u64>) {
    return 64;
  } else {
    return W::bits();
  }
}

template <Word W>
constexpr Truth<W> always() {
  return W(0) < W(1);
}

template <Word W>
constexpr Truth<W> never() {
  return !always<W>();
}

/// Names a value, for the printed C. It changes nothing.
template <class T>
constexpr T named([[maybe_unused]] const char* name, const T& value) {
  if constexpr (requires { value.named(name); }) {
    return value.named(name);
  } else {
    return value;
  }
}

}  // namespace pmu
