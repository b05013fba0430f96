// Reading a free-running counter of 1 to 64 bits.
#pragma once

#include <pmu/bits.hpp>

namespace pmu {

/// Events between two readings of a counter, if there were fewer than 2^width. Bits above the width are ignored.
template <Word W = u64>
constexpr W elapsed(Arg<W> previous, Arg<W> reading, Arg<W> width) {
  return (reading - previous) & low_bits<W>(width);
}

/// The same for a counter that counts down.
template <Word W = u64>
constexpr W elapsed_down(Arg<W> previous, Arg<W> reading, Arg<W> width) {
  return elapsed<W>(reading, previous, width);
}

/// A 64-bit count, kept from a narrower counter.
template <Word W = u64>
struct Counter {
  W previous = 0;
  W count = 0;

  constexpr void update(W reading, W width) {
    count = count + elapsed<W>(previous, reading, width);
    previous = reading;
  }
};

/// One try at `Counter::update` on cells that other readers share, such as std::atomic<u64>. If another read came
/// between, it changes nothing and returns false: try again.
template <Word W = u64, class Cell, class ReadCounter>
constexpr Truth<W> try_shared_update(Cell& previous, Cell& count, ReadCounter read_counter, Arg<W> width) {
  W seen = previous.load();
  const W reading = read_counter();
  const W events = elapsed<W>(seen, reading, width);
  const Truth<W> alone = previous.compare_exchange_strong(seen, reading);
  count.fetch_add(select(alone, events, W(0)));
  return alone;
}

/// A 64-bit counter from three 32-bit reads: high, low, high. If the high half moved, the low one passed 0 in between,
/// so the counter did hold the value returned. No retry is needed.
template <Word W = u64>
constexpr W join_halves(Arg<W> high_before, Arg<W> low, Arg<W> high_after) {
  return (high_after << (word_bits<W>() >> 1)) | select(high_before == high_after, low, W(0));
}

}  // namespace pmu
