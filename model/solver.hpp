// Deciding a formula. Limits count solver steps, not time, so that answers repeat.
#pragma once

#include <cstdint>
#include <string>

#include "model/assignment.hpp"
#include "model/term.hpp"

namespace pmu::model {

enum class Satisfiable : std::uint8_t { yes, no, unknown };

struct Answer {
  Satisfiable satisfiable = Satisfiable::unknown;
  Assignment witness;    ///< makes the formula true, checked by evaluation
  std::string strategy;  ///< the one that decided
};

struct Effort {
  /// Z3's `rlimit` for one strategy. Five million is roughly a second.
  unsigned steps = 20'000'000;
};

/// Whether some input makes the one-bit `formula` true.
Answer solve(Term formula, Effort effort = {});

}  // namespace pmu::model
