// Fields of a register or a config word, bit by bit.
#pragma once

#include "spec/numbers.hpp"

namespace pmu::spec {

/// The field's value: the bits of `word` that `mask` names, side by side, lowest first.
template <Word W>
constexpr W field_value(const W& word, u64 mask) {
  W value = 0;
  for (u64 rest = mask, taken = 0; rest != 0; rest &= rest - 1) {
    value = value | (((word >> lowest_bit(rest)) & 1) << taken++);
  }
  return value;
}

/// Whether `position` is one of the `length` from `low` up.
template <Word W>
constexpr Truth<W> is_within(const W& position, const W& low, const W& length) {
  return position >= low && position - low < length;
}

/// Bit `position` of `result`, after `length` bits were copied from `source` to lie over `rest`.
template <Word W>
constexpr Truth<W> is_copied_bit(const W& result, const W& position, const W& rest, const W& to, const W& source,
                                 const W& from, const W& length) {
  const Truth<W> copied = is_within(position, to, length);
  const W origin = select(copied, position - to + from, position);
  return bit(result, position) == bit(select(copied, source, rest), origin);
}

template <Word W>
constexpr Truth<W> same_outside(const W& a, const W& b, const W& mask) {
  return ((a ^ b) & ~mask) == 0;
}

/// Two runs that differ only in what the field held before must leave the same in it.
template <Word W>
constexpr Truth<W> is_set_anew(const W& result, const W& other_result, const W& mask) {
  return same_outside(result, other_result, ~mask);
}

}  // namespace pmu::spec
