// Whether the driver can reach a state in which a difference shows.
#pragma once

#include "review/contracts/describe.hpp"
#include "review/contracts/inquiry.hpp"
#include "review/contracts/setting.hpp"

namespace pmu::review::inline symbolic {

/// The private fields that `formula` reads hold one of the constants that the file gives them, where those are known.
Term fields_as_written(World& world, const Program& program, Term formula);

/// A need that a caller can be shown to meet.
inline constexpr const char* unusual_argument = "an argument that its callers may never pass";

/// What `formula` needs, about `run`, that the driver seems never to give. Empty if an input without it is found.
/// `example` makes it true.
std::string out_of_reach(Inquiry& inquiry, const Setting& setting, const Summary& run, Term formula,
                         Describer& example);

}  // namespace pmu::review::inline symbolic
