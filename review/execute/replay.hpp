// Checks a summary on one input by running the IR again, concretely and with none of the executor's reasoning:
// flat memory, one path, and LLVM's own arithmetic. Nothing of the patch ever runs as machine code.
#pragma once

#include "model/assignment.hpp"
#include "review/execute/summary.hpp"

namespace pmu::review::inline symbolic {

enum class Extent : std::uint8_t {
  whole,
  /// An index outside its array lands on other fields, which a summary keeps apart. The two may then differ.
  to_bad_index,
};

/// Empty if the run gives just the result, stores, device accesses, calls and traps that the summary predicts.
/// Otherwise, how they part.
std::string replay(const Summary& summary, World& world, model::Evaluator& values, Extent extent = Extent::whole);

}  // namespace pmu::review::inline symbolic
