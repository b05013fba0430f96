// Finds the changed definitions that some text uses, and no compiled code.
#pragma once

#include "review/check/comparison.hpp"
#include "review/check/edit.hpp"

namespace pmu::review {

/// A sentence for each. The parameters are those of `unseen_changes`.
std::vector<std::string> unused_changes(const Edit& edit, const Step& step, const Comparisons& comparisons,
                                        const std::vector<Definition>& between);

}  // namespace pmu::review
