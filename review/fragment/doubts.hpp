// The ways in which something that the mail does not show could overturn an answer.
#pragma once

#include "review/fragment/piece.hpp"
#include "review/kernel/unit.hpp"

namespace pmu::review::fragment {

struct Doubts {
  std::vector<std::string> of_change;    ///< why a difference may not be real
  std::vector<std::string> of_sameness;  ///< why there may be one that does not show
  StandIns stand_ins;                    ///< with those that a difference must not depend on
};

/// `reshaped` are the names whose own definitions the patch changes in a way that cannot be followed.
Doubts doubts_about(const Piece& piece, const std::set<std::string>& reshaped);

/// The ways by which lines that are not shown follow the declared variable's declaration.
std::set<std::string> seams_that_see(const Piece& piece, Side side, const std::string& variable);

/// Whether lines between two hunks of the function are not shown.
bool has_gap(const Piece& piece);

/// Whether the shown lines tell enough of the operands on this line to blame the patch for undefined behaviour there.
bool bounds_are_shown(const Piece& piece, unsigned line);

/// An undeclared variable or member that only the new code reads, or "".
std::string new_input(const Piece& piece);

}  // namespace pmu::review::fragment
