// Small changes of spelling whose meaning hangs on what a mail does not show.
#pragma once

#include "review/fragment/doubts.hpp"

namespace pmu::review::fragment {

void weigh_spellings(const Piece& piece, const Version& version, Doubts& doubts);

/// Whether container_of() is given one struct with different members. Its stand-in knows no offsets.
bool changes_container_member(const Item& before, const Item& after);

/// Whether an unchanged #if, #else or #endif lies between a line that goes and one that comes.
bool crosses_conditional(const Hunk& hunk);

}  // namespace pmu::review::fragment
