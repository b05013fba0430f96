// Masks, bounds and wide products, on which the rest builds.
#pragma once

#include <pmu/word.hpp>

namespace pmu {

/// The lowest `width` bits, for a width from 1 to 64.
template <Word W = u64>
constexpr W low_bits(Arg<W> width) {
  return ~W(0) >> (word_bits<W>() - width);
}

template <Word W = u64>
constexpr W smaller(Arg<W> a, Arg<W> b) {
  return select(a < b, a, b);
}

template <Word W = u64>
constexpr W larger(Arg<W> a, Arg<W> b) {
  return select(a < b, b, a);
}

/// The high word of a product, for machines that cannot multiply into two words.
template <Word W = u64>
constexpr W multiply_high_by_halves(Arg<W> a, Arg<W> b) {
  const W half = word_bits<W>() >> 1;
  const W mask = low_bits<W>(half);
  const W lowest = named("lowest", (a & mask) * (b & mask));
  const W first_middle = named("first_middle", (a >> half) * (b & mask) + (lowest >> half));
  const W second_middle = named("second_middle", (a & mask) * (b >> half) + (first_middle & mask));
  return (a >> half) * (b >> half) + (first_middle >> half) + (second_middle >> half);
}

/// The whole product. Each other form of word has its own.
constexpr Halves<u64> multiply_wide(u64 a, u64 b) {
#ifdef __SIZEOF_INT128__
  return {static_cast<u64>(__extension__ static_cast<unsigned __int128>(a) * b >> 64), a * b};
#else
  return {multiply_high_by_halves(a, b), a * b};
#endif
}

}  // namespace pmu
