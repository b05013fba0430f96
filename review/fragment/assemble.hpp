// From the two sides of a function, as the hunks show them, to a piece that can be written as C.
#pragma once

#include <memory>

#include "review/fragment/definitions.hpp"
#include "review/fragment/piece.hpp"
#include "review/fragment/surroundings.hpp"

namespace pmu::review::fragment {

template <class T>
using BySide = std::array<T, 2>;

/// Sets `novel` on the changed tokens that a longest common subsequence of the two sides leaves over.
void mark_novel(Item& before, Item& after);

/// Throws `Unreadable`.
std::unique_ptr<Piece> assemble(const Item& before, const Item& after, const Surroundings& around,
                                const BySide<Definitions>& definitions);

}  // namespace pmu::review::fragment
