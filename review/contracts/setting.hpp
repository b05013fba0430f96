// What is being judged.
#pragma once

#include "review/contracts/profile.hpp"
#include "review/execute/program.hpp"

namespace pmu::review::inline symbolic {

struct Setting {
  const Program* before = nullptr;  ///< null in an audit, and for a new file
  const Program* after = nullptr;
  Profile profile;
  const Revision* revision = nullptr;  ///< null in an audit

  /// Solver steps so far.
  mutable std::uint64_t spent_on_behaviour = 0;
  mutable std::uint64_t spent_on_contracts = 0;

  const StandIns* stand_ins() const {
    return revision != nullptr && revision->stand_ins ? &*revision->stand_ins : nullptr;
  }
};

}  // namespace pmu::review::inline symbolic
