#pragma once

#include "review/check/comparison.hpp"
#include "review/kernel/statements.hpp"

namespace pmu::review {

/// A function's statements, as the comparisons compiled them on one side. None if no comparison has the function.
std::vector<Statement> statements_of(const Definition& function, const std::vector<CToken>& tokens,
                                     const Comparisons& comparisons, Comparison::Side Comparison::* side);

}  // namespace pmu::review
