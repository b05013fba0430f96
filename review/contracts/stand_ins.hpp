// With no tree, whether an answer hangs on a constant that the mail does not show.
#pragma once

#include "review/contracts/inquiry.hpp"
#include "review/contracts/setting.hpp"

namespace pmu::review::inline symbolic {

/// Empty if `formula` can be made true whatever the deciding stand-ins stand for.
/// Otherwise, a sentence that names them.
std::string deciding_guess(Inquiry& inquiry, const Setting& setting, Term formula,
                           const std::vector<const Summary*>& runs);

}  // namespace pmu::review::inline symbolic
