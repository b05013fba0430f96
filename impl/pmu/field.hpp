// Fields of a word. A field is the bits of a mask; a split field has several runs of them, lowest first.
#pragma once

#include <pmu/bits.hpp>

namespace pmu {

/// The `length` bits from bit `low` up. Here and below, they must lie within the word, and `length` is at least 1.
template <Word W = u64>
constexpr W get_bits(Arg<W> word, Arg<W> low, Arg<W> length) {
  return (word >> low) & low_bits<W>(length);
}

/// The word with those bits replaced by the low bits of `value`.
template <Word W = u64>
constexpr W set_bits(Arg<W> word, Arg<W> low, Arg<W> length, Arg<W> value) {
  const W mask = named("mask", low_bits<W>(length) << low);
  return (word & ~mask) | ((value << low) & mask);
}

template <Word W = u64>
constexpr Truth<W> fits_bits(Arg<W> value, Arg<W> length) {
  return value <= low_bits<W>(length);
}

template <Word W = u64>
struct Run {
  W low;
  W length;
};

/// The lowest run of ones in a mask that is not 0.
template <Word W = u64>
constexpr Run<W> lowest_run(Arg<W> mask) {
  const W low = lowest_bit(mask);
  const W run = mask & ~(mask + (W(1) << low));
  return {low, bit_length(run) - low};
}

/// Collects a field's value, run by run.
template <Word W = u64>
struct FieldReader {
  W value = 0;
  W taken = 0;

  constexpr void take(W word, W low, W length) {
    value = value | (get_bits<W>(word, low, length) << taken);
    taken = taken + length;
  }
};

/// Spreads a value over a field, run by run.
template <Word W = u64>
struct FieldWriter {
  W word;
  W rest;  ///< the value's bits that have no place yet

  constexpr void put(W low, W length) {
    word = set_bits<W>(word, low, length, rest);
    rest = rest >> (length - 1) >> 1;
  }
};

template <class Visit>
constexpr void for_each_run(u64 mask, Visit visit) {
  while (mask != 0) {
    const Run<> run = lowest_run(mask);
    visit(run.low, run.length);
    mask = set_bits(mask, run.low, run.length, 0);
  }
}

/// A mask that is known at compile time leaves no loop behind.
template <u64 mask>
using Mask = std::integral_constant<u64, mask>;

template <u64 mask, class Visit>
constexpr void for_each_run(Mask<mask> /*known*/, Visit visit) {
  if constexpr (mask != 0) {
    constexpr Run<> run = lowest_run(mask);
    visit(run.low, run.length);
    for_each_run(Mask<set_bits(mask, run.low, run.length, 0)>(), visit);
  }
}

template <Word W = u64>
constexpr W get_field(Arg<W> word, auto mask) {
  FieldReader<W> reader;
  for_each_run(mask, [&](u64 low, u64 length) { reader.take(word, low, length); });
  return reader.value;
}

template <Word W = u64>
struct Packed {
  W word;  ///< unchanged if the value was refused
  Truth<W> accepted;
};

/// Replaces the field with the low bits of `value`.
template <Word W = u64>
constexpr FieldWriter<W> write_field(Arg<W> word, auto mask, Arg<W> value) {
  FieldWriter<W> writer{0, value};
  for_each_run(mask, [&](u64 low, u64 length) { writer.put(low, length); });
  return {(word & ~u64{mask}) | writer.word, writer.rest};
}

/// Replaces the field, unless the value is too large for it.
template <Word W = u64>
constexpr Packed<W> set_field(Arg<W> word, auto mask, Arg<W> value) {
  const FieldWriter<W> written = write_field<W>(word, mask, value);
  const Truth<W> accepted = written.rest == 0;
  return {select(accepted, written.word, word), accepted};
}

}  // namespace pmu
