// Runs each contract on the functions that it concerns.
#pragma once

#include "review/contracts/changes.hpp"
#include "review/contracts/setting.hpp"

namespace pmu::review::inline symbolic {

/// For what `changes` can affect; with none, for the whole file.
Inspection run_contracts(const Setting& setting, const Changes* changes, bool proved_same);

}  // namespace pmu::review::inline symbolic
