// What new code needs of the unseen lines in order to compile. The old code compiles, so what it needs is there.
#pragma once

#include "review/fragment/changes.hpp"

namespace pmu::review::fragment {

/// Each as a clause, such as "now is declared".
using Needs = std::vector<std::string>;

inline std::string unused(const std::string& removed) { return "no unseen line uses " + removed; }

/// The names, members, types and labels that `piece` needs and `old_code`, a piece of the old side alone, does not.
Needs needs_beyond(const Piece& piece, const Piece& old_code);

/// Those that show before macros are expanded: of entries, removed or late definitions, "const" and assertions.
Needs needs_as_written(const Change& change, const Definitions& definitions);

}  // namespace pmu::review::fragment
