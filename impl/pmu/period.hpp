// Sampling periods: following a frequency, and programming a counter.
#pragma once

#include <pmu/bits.hpp>

namespace pmu {

/// Moves a period an eighth of the way to its target, rounding the move up. A target of 0 counts as 1.
template <Word W = u64>
constexpr W filter_step(Arg<W> period, Arg<W> target) {
  const W goal = named("goal", larger<W>(target, 1));
  // Moving from the near end of the gap rounds up with no sum that could wrap.
  const W raised = named("raised", period + 1 + ((goal - period - 1) >> 3));
  const W lowered = named("lowered", period - 1 - ((period - goal - 1) >> 3));
  return select(period == goal, period, select(period < goal, raised, lowered));
}

/// Whether the signed `period_left` exceeds 8 periods, so that waiting for it would hide a change of period.
template <Word W = u64>
constexpr Truth<W> period_left_is_stale(Arg<W> period_left, Arg<W> period) {
  return signed_less(W(0), period_left) && (period_left - 1) >> 3 >= period;
}

/// A two-word number without its lowest `shed` bits, from 0 to 64. The rest must fit one word.
template <Word W = u64>
constexpr W shed_bits(Arg<W> high, Arg<W> low, Arg<W> shed) {
  const W amount = named("amount", larger<W>(shed, 1));
  return select(shed == 0, low, (high << (word_bits<W>() - amount)) | (low >> (amount - 1) >> 1));
}

/// a * b / (c * d), rounded down. If a product needs more than a word, both lose the same low bits first.
/// A divisor of 0 counts as 1; one that loses all its bits gives the largest word.
template <Word W = u64>
constexpr W divide_products(Arg<W> a, Arg<W> b, Arg<W> c, Arg<W> d) {
  const Halves<W> above = multiply_wide(a, b);
  const Halves<W> below = multiply_wide(c, d);
  const W above_high = named("above_high", above.high);
  const W below_high = named("below_high", below.high);
  const W shed = named("shed", bit_length(above_high | below_high));
  const W dividend = named("dividend", shed_bits<W>(above_high, above.low, shed));
  const W divisor = named("divisor", shed_bits<W>(below_high, below.low, shed));
  return select(shed != 0 && divisor == 0, ~W(0), dividend / larger<W>(divisor, 1));
}

/// The period that gives `frequency` samples a second, when `count` events took `nsec` nanoseconds.
template <Word W = u64>
constexpr W target_period(Arg<W> count, Arg<W> nsec, Arg<W> frequency) {
  return divide_products<W>(count, 1'000'000'000, nsec, frequency);
}

/// The period that a counter can be armed with: at least 1, and at most half its range, so that the handler runs
/// long before the counter is back at its start.
template <Word W = u64>
constexpr W armed_period(Arg<W> period, Arg<W> width) {
  return smaller<W>(larger<W>(period, 1), W(1) << (width - 1));
}

/// The value to write to a counter, so that it overflows after `armed_period` events.
template <Word W = u64>
constexpr W start_value(Arg<W> period, Arg<W> width) {
  return (W(0) - armed_period<W>(period, width)) & low_bits<W>(width);
}

/// The period rounded down to the `alignment`, a power of two, but at least the `minimum`, a multiple of it.
template <Word W = u64>
constexpr W limit_period(Arg<W> period, Arg<W> minimum, Arg<W> alignment) {
  return larger<W>(period, minimum) & ~(alignment - 1);
}

}  // namespace pmu
