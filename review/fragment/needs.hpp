// What new code needs of the unseen lines in order to compile. The old code compiles, so what it needs is there.
#pragma once

#include "review/fragment/changes.hpp"

namespace pmu::review::fragment {

/// Each as a clause, such as "now is declared".
using Needs = std::vector<std::string>;

inline std::string unused(const std::string& removed) { return "no unseen line uses " + removed; }

/// Of a function's names, members, types and labels. Throws `Unreadable`.
Needs needs_of_code(const Item& before, const Item& after, const BySide<Definitions>& definitions);
Needs needs_as_written(const Change& change);
/// `definitions` are the new side's, here and below.
Needs needs_of_place(const Change& change, const Definitions& definitions);
/// `headers` are the patch's own.
Needs needs_of_headers(const Change& change, const Definitions& definitions, const std::set<std::string>& headers);
Needs needs_of_entries(const Item& before, const Item& after, const Definitions& definitions);
Needs needs_of_moves(const FileChange& file, const BySide<std::vector<Item>>& items);

}  // namespace pmu::review::fragment
