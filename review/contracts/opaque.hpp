// Unmodelled helpers that one side of a patch uses in place of other code.
#pragma once

#include "review/execute/summary.hpp"

namespace pmu::review::inline symbolic {

/// What such a helper gives is unknown to us, so a difference that passes through one may be none.
struct OneSided {
  Term is_used = model::truth(false);
  std::string name;  ///< of one of them; empty if there is none
};

OneSided one_sided_helpers(const World& world, const Summary& before, const Summary& after);

}  // namespace pmu::review::inline symbolic
