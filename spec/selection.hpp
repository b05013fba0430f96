// Choosing a counter. Sets of counters are masks.
#pragma once

#include "spec/numbers.hpp"

namespace pmu::spec {

template <Word W>
constexpr Truth<W> is_usable(const W& counter, const W& allowed, const W& used) {
  const Truth<W> exists = counter < word_bits<W>();
  const W position = select(exists, counter, W(0));
  return exists && bit(allowed, position) && !bit(used, position);
}

/// `chosen` is usable, or is the word's width, which stands for none; and no counter below it is usable.
template <Word W>
constexpr Truth<W> is_first_usable(const W& chosen, const W& allowed, const W& used) {
  return (is_usable(chosen, allowed, used) || chosen == word_bits<W>()) && is_aligned(allowed & ~used, chosen);
}

}  // namespace pmu::spec
