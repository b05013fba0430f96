// Whole numbers for the specification: a word of twice the width, in which no sum or product of two words wraps.
#pragma once

#include <pmu/word.hpp>

namespace pmu::spec {

template <Word W>
constexpr auto wide(const W& value) {
  if constexpr (std::same_as<W, u64>) {
    return __extension__ static_cast<unsigned __int128>(value);
  } else {
    return value.widened();
  }
}

template <Word W>
using Wide = decltype(wide(std::declval<W>()));

/// The number modulo the word's range.
template <Word W>
constexpr W narrow(const Wide<W>& value) {
  if constexpr (std::same_as<W, u64>) {
    return static_cast<u64>(value);
  } else {
    return W::narrowed(value);
  }
}

/// 2^`width`: how many values a counter has.
template <Word W>
constexpr Wide<W> range(const W& width) {
  return wide(W(1)) << wide(width);
}

/// 2^`width` - 1: the highest of them.
template <Word W>
constexpr W highest(const W& width) {
  return narrow<W>(range(width) - 1);
}

/// Whether a counter can show this value.
template <Word W>
constexpr Truth<W> fits(const W& value, const W& width) {
  return value <= highest(width);
}

/// Whether the value is a multiple of 2^`bits`.
template <Word W>
constexpr Truth<W> is_aligned(const W& value, const W& bits) {
  const Truth<W> within_word = bits < word_bits<W>();
  const W multiples = select(within_word, ~W(0) << select(within_word, bits, W(0)), W(0));
  return (value & ~multiples) == 0;
}

template <Word W>
constexpr Truth<W> is_counter_width(const W& width) {
  return width != 0 && width <= word_bits<W>();
}

template <Word W>
constexpr Truth<W> bit(const W& value, const W& index) {
  return ((value >> index) & 1) != 0;
}

template <Word W>
constexpr W distance(const W& a, const W& b) {
  return select(a < b, b - a, a - b);
}

template <class T>
constexpr T implies(const T& condition, const T& consequence) {
  return !condition || consequence;
}

}  // namespace pmu::spec
