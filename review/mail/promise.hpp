#pragma once

#include <string_view>

namespace pmu::review {

/// Whether a commit message says "no functional change", in one of its usual wordings and with no limit.
bool promises_no_change(std::string_view message);

}  // namespace pmu::review
