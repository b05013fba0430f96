// What a driver gives prev_count besides its readings.
#pragma once

#include <optional>

#include "review/contracts/inquiry.hpp"

namespace pmu::review::inline symbolic {

/// The constants among its start values. Nothing if one is made from a period or an argument, or is not known: such a
/// value is often negative, with bits above the counter's width.
std::optional<std::vector<Term>> fixed_start_values(Inquiry& inquiry, const Program& program);

}  // namespace pmu::review::inline symbolic
