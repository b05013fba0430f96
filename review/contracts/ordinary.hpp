// Which values a driver's state may be taken to hold.
#pragma once

#include "review/contracts/inquiry.hpp"
#include "review/contracts/setting.hpp"
#include "review/contracts/terms.hpp"

namespace pmu::review::inline symbolic {

enum class Nature : std::uint8_t {
  width,    ///< a counter's width, by its name
  mask,     ///< a counter's mask, by its name
  bounded,  ///< the profile gives its range
  user,     ///< part of perf_event_attr
  other,
};

Nature nature_of(Inquiry& inquiry, const Setting& setting, Term input);
/// The inputs of `value` that are masks.
std::vector<Term> masks_in(Inquiry& inquiry, const Setting& setting, Term value);

/// Widths are from 1 to 64, and the profile's ranges hold, for the inputs of `formula`. Says so in `assumptions`.
Term hardware_domain(Inquiry& inquiry, const Setting& setting, Term formula, std::vector<std::string>& assumptions);

/// Where one side reads a mask and the other a width in its place, a driver would keep the two in step.
/// So it does with an event's setting and its copy, and may with two of an event's fields that tell its kind.
struct Agreement {
  Term holds;
  std::string text;  ///< such as "pmu->mask has pmu->width bits"; empty if there is no such pair
};
Agreement kept_in_step(Inquiry& inquiry, const Setting& setting, const Summary& before, const Summary& after);

}  // namespace pmu::review::inline symbolic
