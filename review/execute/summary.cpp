#include "review/execute/summary.hpp"

namespace pmu::review::inline symbolic {

Term Summary::trapped(Trap::Kind kind) const {
  Term any = model::truth(false);
  for (const Trap& trap : traps) {
    if (trap.kind == kind) any = any | (trap.guard & trap.fails);
  }
  return any;
}

Term Summary::trapped() const {
  Term any = model::truth(false);
  for (const Trap& trap : traps) any = any | (trap.guard & trap.fails);
  return any;
}

}  // namespace pmu::review::inline symbolic
