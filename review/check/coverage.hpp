// Finds the changes that no comparison saw: equal code says nothing of lines that were never compiled.
#pragma once

#include <string>
#include <vector>

#include "review/check/comparison.hpp"
#include "review/check/edit.hpp"

namespace pmu::review {

/// A sentence for each. `comparisons` are those that were judged and may include the edited file, and `between`
/// the definitions through which they may use it.
std::vector<std::string> unseen_changes(const Edit& edit, const Step& step, const Comparisons& comparisons,
                                        const std::vector<Definition>& between);

}  // namespace pmu::review
