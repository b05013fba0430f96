// What perf's conventions tell of the unseen lines around a hunk.
#pragma once

#include <set>

#include "review/fragment/outline.hpp"

namespace pmu::review::fragment {

/// The same on both sides, since they share their unseen lines.
struct Surroundings {
  std::string above;  ///< C, to run before the shown lines
  std::string below;
  std::vector<std::string> assumptions;
};

/// Only what the usual names of variables say.
Surroundings usual_surroundings(const Item& before, const Item& after);

/// Also the rest of a counter read or a period filter, if the shown lines look like part of one, so that the
/// contracts find their roles. Behaviour is never judged in these.
Surroundings contract_surroundings(const Item& before, const Item& after);

/// The names that say how many low bits a mask has, as `bits` does in `GENMASK(pmu->bits - 1, 0)`.
std::set<std::string> names_of_widths(const Item& before, const Item& after);

}  // namespace pmu::review::fragment
