// Choosing a counter for an event. Sets of counters are masks.
#pragma once

#include <pmu/word.hpp>

namespace pmu {

/// The lowest counter that is allowed and not used, or 64 if there is none.
template <Word W = u64>
constexpr W choose_counter(Arg<W> allowed, Arg<W> used) {
  return lowest_bit(allowed & ~used);
}

}  // namespace pmu
