// Writes one side of a piece as a C file that needs no headers.
#pragma once

#include "review/fragment/piece.hpp"
#include "review/fragment/types.hpp"

namespace pmu::review::fragment {

/// What the unseen lines and unknown functions are taken to do. Each answer rests on the reading that is against it.
enum class Reading : std::uint8_t {
  /// As little as they can. A difference that shows even so is real.
  least,
  /// They read and write all that they could. Two sides that agree even so are the same.
  most,
};

std::string source(const Piece& piece, Side side, Reading reading, Guess guess);

}  // namespace pmu::review::fragment
