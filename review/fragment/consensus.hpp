// Judges a piece under several guesses at its unknown types, and keeps what they agree on.
#pragma once

#include "review/contracts/judge.hpp"
#include "review/fragment/doubts.hpp"

namespace pmu::review::fragment {

/// Throws `Unreadable` if the rebuilt C does not compile.
Judgement judge_piece(const Piece& piece, const Doubts& doubts, const std::string& architecture,
                      const Profiles& profiles);

/// Makes the behaviour undecided, and with it all blame.
void withhold(Judgement& judgement, const std::vector<std::string>& reasons);

}  // namespace pmu::review::fragment
