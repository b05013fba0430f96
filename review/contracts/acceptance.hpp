// Which events reach a function: those that the driver's `event_init`, and then its `add`, let through.
#pragma once

#include <functional>

#include "review/contracts/inquiry.hpp"
#include "review/contracts/setting.hpp"

namespace pmu::review::inline symbolic {

/// The event that `run` works on was surely let through, with the settings that `about` depends on.
/// False where that is not known, as in a file with no `event_init` or with several.
Term accepted_event(Inquiry& inquiry, const Setting& setting, const Summary& run, Term about);

/// The values to try for a field that the callbacks read. With none, any one value will do.
using Trials = std::function<std::vector<Term>(Term)>;

/// Its settings are not sure to be refused, in any of the trials. True where that is not known.
Term unrefused_event(Inquiry& inquiry, const Setting& setting, const Summary& run, const Trials& trials = {});

}  // namespace pmu::review::inline symbolic
