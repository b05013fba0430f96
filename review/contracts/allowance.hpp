// Solver steps that several inquiries share, so that no file takes long.
#pragma once

#include <cstdint>

namespace pmu::review::inline symbolic {

/// Past its limit only easy queries are answered, and past twice that, none.
struct Allowance {
  std::uint64_t limit;
  std::uint64_t spent = 0;
};

}  // namespace pmu::review::inline symbolic
