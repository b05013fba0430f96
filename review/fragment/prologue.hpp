// What perf's conventions tell of the unseen lines above a hunk.
#pragma once

#include "review/fragment/outline.hpp"

namespace pmu::review::fragment {

struct Prologue {
  std::string statements;  ///< C, to run before the shown lines
  std::vector<std::string> assumptions;
};

/// One for both sides, since they share their unseen lines.
Prologue prologue_for(const Item& function, TokenSpan before, TokenSpan after);

}  // namespace pmu::review::fragment
