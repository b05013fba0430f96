// Makes a counterexample small by trying simpler values.
#pragma once

#include "model/assignment.hpp"
#include "review/execute/world.hpp"

namespace pmu::review::inline symbolic {

/// Moves pointers to their homes and other inputs toward 0, while `formula` stays true.
model::Assignment shrink(World& world, Term formula, model::Assignment witness);

}  // namespace pmu::review::inline symbolic
