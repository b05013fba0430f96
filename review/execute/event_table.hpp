// The array in which a driver keeps an event for each of its counters.
#pragma once

#include "review/execute/program.hpp"

namespace pmu::review::inline symbolic {

/// The length of the longest array of pointers to events that the file's code names. 0 if there is none.
std::uint64_t longest_event_table(const Program& program);

}  // namespace pmu::review::inline symbolic
