// The cases of `exhaust freeze.read` as anyone would write them: a plain loop over the same templates.
#include <cstdio>
#include <pmu/freeze.hpp>

#include "spec/freeze.hpp"

int main() {
  using pmu::u64;
  u64 cases = 0;
  u64 wrong = 0;
  // It is volatile, or the compiler would specialise each loop for its width.
  const volatile u64 widest = 16;
  for (u64 word = 1; word <= widest; ++word) {
    for (u64 width = 1; width <= word; ++width) {
      for (u64 row = 0; row < u64{2} << width; ++row) {
        const bool overflowed = row >> width != 0;
        const u64 reading = row & pmu::low_bits(width);
        for (u64 previous = 0; previous >> width == 0 && (overflowed || previous <= reading); ++previous, ++cases) {
          const u64 added = pmu::elapsed_over_wrap(previous, reading, width, overflowed);
          wrong |= (added ^ pmu::spec::events_until(previous, reading, overflowed, width)) & pmu::low_bits(word);
        }
      }
    }
  }
  std::printf("%llu\n", static_cast<unsigned long long>(cases));
  return wrong == 0 ? 0 : 1;
}
