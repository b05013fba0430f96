// The stand-ins of a piece, in words for the report.
#pragma once

#include "review/fragment/piece.hpp"
#include "review/kernel/unit.hpp"

namespace pmu::review::fragment {

std::vector<std::string> assumptions_of(const Piece& piece, const StandIns& stand_ins);

/// The names whose integer type is a guess, separated by commas: those on changed lines, or else all.
std::string names_of_guessed_type(const Piece& piece);

}  // namespace pmu::review::fragment
