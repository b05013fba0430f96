// Choosing a counter for an event. Sets of counters are masks.
#pragma once

#include <pmu/bits.hpp>

namespace pmu {

/// The lowest counter that is allowed and not used, or 64 if there is none.
template <Word W = u64>
constexpr W choose_counter(Arg<W> allowed, Arg<W> used) {
  const W usable = named("usable", allowed & ~used);
  const W last = W(1) << (word_bits<W>() - 1);
  return select(usable == 0, word_bits<W>(), lowest_bit(usable | last));
}

}  // namespace pmu
