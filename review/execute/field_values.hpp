// The values of a private field that is only ever given constants, or the address of one.
#pragma once

#include "review/execute/program.hpp"

namespace pmu::review::inline symbolic {

/// Those that globals start with, and what the code makes of them. Empty if the field may hold others.
/// It is no ground for a proof, since it leaves out the 0 of a struct that is allocated.
std::set<std::uint64_t> values_given(const Program& program, const Label& field);

/// The globals of the type that a private pointer points to, if all are private constants, as a device's kinds are.
std::set<std::string> constants_pointed_to(const Program& program, const Label& field);

}  // namespace pmu::review::inline symbolic
