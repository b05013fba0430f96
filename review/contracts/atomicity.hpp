// Equal results on one CPU say nothing of an update that stops being atomic.
#pragma once

#include "review/contracts/inquiry.hpp"

namespace pmu::review::inline symbolic {

/// The name of a cell that both sides may write on one input, but not with the same atomicity; empty if there is none.
std::string written_in_another_way(Inquiry& inquiry, const Summary& before, const Summary& after);

}  // namespace pmu::review::inline symbolic
