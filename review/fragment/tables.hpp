// Pairs up the values that a patch changes in a table or in the arguments of a macro that defines data.
#pragma once

#include "review/fragment/outline.hpp"

namespace pmu::review::fragment {

struct ValueChange {
  std::string what;  ///< such as ".event_mask" or "argument 3 of PMU_FORMAT_ATTR"
  Tokens before;     ///< empty for an entry that the patch adds
  Tokens after;      ///< empty for one that it drops

  /// One string gives way to another.
  bool is_text() const;
};

/// Throws `Unreadable` if the entries cannot be paired.
std::vector<ValueChange> value_changes(const Item& before, const Item& after);

}  // namespace pmu::review::fragment
