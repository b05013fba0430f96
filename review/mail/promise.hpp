#pragma once

#include <string_view>

#include "review/mail/patch.hpp"

namespace pmu::review {

/// Whether a commit message says "no functional change", in one of its usual wordings and with no limit.
bool promises_no_change(std::string_view message);
inline bool promises_no_change(const Patch& patch) {
  return promises_no_change(patch.subject + "\n\n" + patch.message);
}

}  // namespace pmu::review
