// A function that starts a sampling period, taken apart.
#pragma once

#include <optional>

#include "review/execute/summary.hpp"

namespace pmu::review::inline symbolic {

/// Above the minimum period of any hardware, and below any maximum.
inline constexpr std::uint64_t usual_period = 1024;

struct Arming {
  const Summary* run;
  Term left;
  Term period;
  Term written;
  Term saved;
  Term happens;  ///< where it writes
  Term saves;    ///< where it stores prev_count
  Term width;
  const Effect* write = nullptr;
  bool limited_outside = false;
  bool also_counts = false;  ///< as a handler does: `left` is then what remains after its read
};

/// The one value, made from the period, that goes to the hardware or to the function that writes it.
/// Only where the width is known can it be a function that also counts, or that leaves prev_count to another.
/// `former` is the old code's. It shows the period and the counter where the new code's two values disagree.
std::optional<Arming> arming_of(const Summary& run, bool width_is_known, const Arming* former = nullptr);

/// What the outside call that limits the period is given. Empty if that is not known.
Term period_to_limit(const World& world, const Arming& side);

}  // namespace pmu::review::inline symbolic
