// The period filter as Linux had it and has it, in signed arithmetic.
#pragma once

#include <pmu/bits.hpp>

namespace pmu::proofs {

/// Adds an eighth of a signed change, rounded toward 0. A period of 0 becomes 1.
template <Word W>
constexpr W add_signed_eighth(const W& period, const W& change) {
  const W eighth = select(signed_less(change, W(0)), W(0) - ((W(0) - change) >> 3), change >> 3);
  return larger<W>(period + eighth, 1);
}

/// Before the fix it rounds as if every change were upward, and so ignores gaps from -14 to -1.
template <Word W>
constexpr W old_kernel_step(const W& period, const W& target) {
  return add_signed_eighth(period, target - period + 7);
}

template <Word W>
constexpr W patched_kernel_step(const W& period, const W& target) {
  const W gap = target - period;
  return add_signed_eighth(period, select(signed_less(gap, W(0)), gap - 7, gap + 7));
}

}  // namespace pmu::proofs
