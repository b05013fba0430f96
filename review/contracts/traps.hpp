// Undefined behaviour: which of it counts, and how to say it.
#pragma once

#include <unordered_set>

#include "review/contracts/describe.hpp"
#include "review/contracts/ordinary.hpp"

namespace pmu::review::inline symbolic {

/// The pointers that the code compares with null. Any other is taken to be valid.
std::unordered_set<Term> null_tested(const std::vector<const Summary*>& runs);
Term undefined(const Summary& run, const std::unordered_set<Term>& nullable);

/// The inputs on which the trap occurs from a state that the driver can be trusted to reach.
Term plausible_trap(Inquiry& inquiry, const Setting& setting, const Summary& run, const Trap& trap);

/// There must be one.
const Trap& first_trap(const Summary& run, Describer& values);
std::string trap_text(const Trap& trap, Describer& values);

}  // namespace pmu::review::inline symbolic
