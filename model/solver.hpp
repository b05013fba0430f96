// Deciding a formula. Limits count solver steps, so that answers repeat; processor time is only a last resort.
#pragma once

#include <cstdint>
#include <span>
#include <string>

#include "model/assignment.hpp"
#include "model/term.hpp"

namespace pmu::model {

enum class Satisfiable : std::uint8_t { yes, no, unknown };

struct Answer {
  Satisfiable satisfiable = Satisfiable::unknown;
  Assignment witness;       ///< makes the formula true, checked by evaluation
  std::string strategy;     ///< the one that decided
  std::uint64_t steps = 0;  ///< that Z3 took

  bool decided() const { return satisfiable != Satisfiable::unknown; }
};

struct Effort {
  /// Z3's `rlimit` for one strategy. Five million is roughly a second.
  unsigned steps = 20'000'000;
  /// For formulas from real code, which mostly have a witness: a local search from these values comes first, and
  /// the strategies for hard arithmetic are left out.
  const Assignment* start = nullptr;
  /// Lets our own decision diagrams answer before Z3. The obligations do without, so that they rest on Z3.
  bool with_diagrams = false;
};

/// Whether some input makes the one-bit `formula` true.
Answer solve(Term formula, Effort effort = {});

/// The witness of `formula` with the least value for the first of `order`, then for the second, and so on. Where the
/// effort does not suffice to tell, a value stays as low as was found.
Assignment least_witness(Term formula, Assignment witness, std::span<const Term> order, Effort effort = {});

}  // namespace pmu::model
