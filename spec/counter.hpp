// A free-running counter, from the hardware's side. Widths are from 1 to the word's.
#pragma once

#include "spec/numbers.hpp"

namespace pmu::spec {

/// What a counter shows after counting `events` up from `start`: the sum modulo its range.
template <Word W>
constexpr W counted_up(const W& start, const W& events, const W& width) {
  return (start + events) & highest(width);
}

template <Word W>
constexpr W counted_down(const W& start, const W& events, const W& width) {
  return (start - events) & highest(width);
}

/// `added` is the number of events, fewer than the counter's range, that takes it from `previous` to `reading`.
/// Bits of either above the width are ignored.
template <Word W>
constexpr Truth<W> counts_up(const W& added, const W& previous, const W& reading, const W& width) {
  return fits(added, width) && counted_up(previous, added, width) == (reading & highest(width));
}

template <Word W>
constexpr Truth<W> counts_down(const W& added, const W& previous, const W& reading, const W& width) {
  return counts_up(added, reading, previous, width);
}

/// A counter as wide as the word held `value` at some time from `first` to `last`.
template <Word W>
constexpr Truth<W> was_held(const W& value, const W& first, const W& last) {
  return value - first <= last - first;
}

/// Of those values, `joined` is `middle`, when the low half was read, unless the high half moved. Then it is the one
/// at which the high half last did.
template <Word W>
constexpr Truth<W> is_joined(const W& joined, const W& first, const W& middle, const W& last) {
  const W low_half = highest(word_bits<W>() >> 1);
  const Truth<W> carried = (first ^ last) > low_half;
  return was_held(joined, first, last) && implies(!carried, joined == middle) &&
         implies(carried, (joined & low_half) == 0 && last - joined <= low_half);
}

}  // namespace pmu::spec
