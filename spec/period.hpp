// Sampling periods: the filter that follows a target, arming a counter, and a device's limits. Each clause stands
// alone.
#pragma once

#include "spec/counter.hpp"

namespace pmu::spec {

/// A target of 0 counts as 1.
template <Word W>
constexpr W goal_of(const W& target) {
  return select(target == 0, W(1), target);
}

/// The filter never moves away from its target.
template <Word W>
constexpr Truth<W> moves_toward(const W& period, const W& target, const W& next) {
  const W goal = goal_of(target);
  return implies(period <= goal, period <= next) && implies(period >= goal, period >= next);
}

template <Word W>
constexpr Truth<W> never_passes(const W& period, const W& target, const W& next) {
  const W goal = goal_of(target);
  return implies(period <= goal, next <= goal) && implies(period >= goal, next >= goal);
}

template <Word W>
constexpr Truth<W> rests_only_at_target(const W& period, const W& target, const W& next) {
  return implies(next == period, period == goal_of(target));
}

/// The move is the least that covers an eighth of the gap.
template <Word W>
constexpr Truth<W> moves_an_eighth(const W& period, const W& target, const W& next) {
  const Wide<W> gap = wide(distance(period, goal_of(target)));
  const Wide<W> eight_moves = wide(distance(period, next)) << 3;
  return gap <= eight_moves && (eight_moves - gap) >> 3 == 0;
}

/// `left` must be cleared exactly when, as a signed number, it exceeds 8 periods.
template <Word W>
constexpr Truth<W> must_clear_left(const W& left, const W& period) {
  return !signed_less(left, W(0)) && wide(left) > wide(period) << 3;
}

template <Word W>
constexpr Truth<W> is_sampling_period(const W& period) {
  return period != 0;
}

/// A counter that starts at `written` overflows on the `period`th event. Bits above the width are ignored.
template <Word W>
constexpr Truth<W> overflows_after(const W& written, const W& period, const W& width) {
  return period != 0 && period - 1 == highest(width) - (written & highest(width));
}

/// After the overflow, a quarter of the range or more can pass before the counter is back at `written`.
template <Word W>
constexpr Truth<W> leaves_a_quarter(const W& written, const W& width) {
  return (written & highest(width)) > highest(width) >> 2;
}

/// `armed` is the nearest to `period` of the periods from 1 to half the range.
template <Word W>
constexpr Truth<W> is_nearest_armable(const W& armed, const W& period, const W& width) {
  const Wide<W> half = range(width) >> 1;
  return armed != 0 && wide(armed) <= half && implies(armed < period, wide(armed) == half) &&
         implies(armed > period, armed == 1);
}

/// `limited` is the largest multiple of 2^`aligned_bits` that is at most `period`, but no less than `minimum`.
template <Word W>
constexpr Truth<W> is_limited(const W& limited, const W& period, const W& minimum, const W& aligned_bits) {
  const Truth<W> rounded_down = limited <= period && fits(period - limited, aligned_bits);
  return is_aligned(limited, aligned_bits) && limited >= minimum && implies(period <= minimum, limited == minimum) &&
         implies(period > minimum, rounded_down);
}

// The clauses on a limit f, given its values.

template <Word W>
constexpr Truth<W> is_monotone(const W& a, const W& f_of_a, const W& b, const W& f_of_b) {
  return implies(a <= b, f_of_a <= f_of_b);
}

template <Word W>
constexpr Truth<W> is_idempotent(const W& f_of_a, const W& f_of_f_of_a) {
  return f_of_f_of_a == f_of_a;
}

/// No period ends up as 0, or below the `minimum`. Where none is stated, it is f(1).
template <Word W>
constexpr Truth<W> keeps_its_minimum(const W& minimum, const W& f_of_a) {
  return is_sampling_period(f_of_a) && f_of_a >= minimum;
}

}  // namespace pmu::spec
