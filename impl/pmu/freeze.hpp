// Reading a counter that freezes on overflow: it wraps, keeps a residual, and is never reloaded.
#pragma once

#include <pmu/counter.hpp>

namespace pmu {

/// Events between two readings of a counter, which wrapped once between them if `overflowed`.
template <Word W = u64>
constexpr W elapsed_over_wrap(Arg<W> previous, Arg<W> reading, Arg<W> width, Truth<W> overflowed = always<W>()) {
  const W period = named("period", low_bits<W>(width) + 1);
  // The masked difference already spans the wrap when reading < previous.
  return elapsed<W>(previous, reading, width) + select(overflowed && reading >= previous, period, W(0));
}

/// The whole protocol, for any order of plain reads and the overflow handler. The two must not run at once.
template <Word W = u64>
struct FreezeCounter {
  W previous = 0;
  W count = 0;
  /// A plain read came between the wrap and the handler, and has counted the wrap.
  Truth<W> wrap_counted = never<W>();

  constexpr void read(W reading, W width) {
    count = count + elapsed<W>(previous, reading, width);
    wrap_counted = wrap_counted || reading < previous;
    previous = reading;
  }

  /// Call it before clearing the overflow, while the counter is still frozen.
  constexpr void handle_overflow(W reading, W width) {
    count = count + elapsed_over_wrap<W>(previous, reading, width, !wrap_counted);
    wrap_counted = never<W>();
    previous = reading;
  }
};

}  // namespace pmu
