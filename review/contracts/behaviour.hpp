// Whether a whole file behaves as before.
#pragma once

#include "review/contracts/changes.hpp"
#include "review/contracts/setting.hpp"

namespace pmu::review::inline symbolic {

/// Fills in all of a judgement but its findings.
Judgement judge_behaviour(const Setting& setting, const Changes& changes);

}  // namespace pmu::review::inline symbolic
