// Fields of a register or a config word, bit by bit.
#pragma once

#include "spec/numbers.hpp"

namespace pmu::spec {

/// The field's value: the bits of `word` that `mask` names, side by side, lowest first.
template <Word W>
constexpr W field_value(const W& word, u64 mask) {
  W value = 0;
  for (u64 position = 0, taken = 0; position < 64; ++position) {
    if (bit(mask, position)) value = value | (((word >> position) & 1) << taken++);
  }
  return value;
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
