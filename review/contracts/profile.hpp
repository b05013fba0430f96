// What C cannot say about a driver's hardware.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

namespace pmu::review {

struct CounterFacts {
  std::optional<unsigned> width;
  bool counts_down = false;
  bool freezes = false;
  bool clears_on_read = false;
  bool reloads = false;          ///< the hardware restarts it from the period by itself
  bool interrupts_late = false;  ///< by a fixed number of events, which the driver takes off each period
                                 /// It may step back by less than this many events.
  unsigned rolls_back = 0;
  /// It interrupts when this bit becomes set, and counts on above it.
  std::optional<unsigned> overflow_bit;
  /// The offset of a register whose bit `hw.idx` is set while an overflow is pending.
  std::optional<std::uint64_t> overflow_status;
};

struct Profile {
  struct Counter {
    std::vector<std::string> functions;  ///< empty for all
    CounterFacts facts;
    std::string source;
  };
  struct Range {
    std::uint64_t low;
    std::uint64_t high;
    std::string source;
  };

  std::vector<std::string> files;
  std::vector<Counter> counters;
  std::map<std::string, Range> ranges;  ///< by field, such as "cxl_pmu_info.counter_width"

  /// The last entry that covers the function, so that a user's comes before ours.
  const Counter* counter(const std::string& function) const;
};

}  // namespace pmu::review
