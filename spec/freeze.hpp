// A counter that freezes on overflow. It wraps to 0, counts a residual, and stands still until the handler has
// cleared the overflow. It is never reloaded.
#pragma once

#include "spec/counter.hpp"

namespace pmu::spec {

/// Starts as `{0, false, 0}`.
template <Word W>
struct FreezingCounter {
  W counter;
  Truth<W> pending;  ///< it has overflowed, and is frozen
  W true_count;      ///< the events that it has counted, modulo the word's range

  /// It counts nothing while frozen, and freezes before it could wrap a second time.
  constexpr Truth<W> can_count(const W& events, const W& width) const {
    return implies(pending, events == 0) && wide(counter) + wide(events) < range(width) + range(width);
  }

  constexpr FreezingCounter after(const W& events, const W& width) const {
    return {counted_up(counter, events, width), pending || events > highest(width) - counter, true_count + events};
  }

  /// Once the handler has read it and cleared the overflow.
  constexpr FreezingCounter handled() const { return {counter, never<W>(), true_count}; }
};

/// The events that take the counter from `previous` to `reading`, through one wrap if it `overflowed` and otherwise
/// none: what a read must add, modulo the word's range.
template <Word W>
constexpr W events_until(const W& previous, const W& reading, const Truth<W>& overflowed, const W& width) {
  const W to_wrap = narrow<W>(range(width) - wide(previous));
  return select(overflowed, to_wrap + reading, reading - previous);
}

}  // namespace pmu::spec
