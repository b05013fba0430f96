// What is being judged.
#pragma once

#include <algorithm>

#include "review/contracts/allowance.hpp"
#include "review/contracts/profile.hpp"
#include "review/execute/program.hpp"

namespace pmu::review::inline symbolic {

struct Setting {
  const Program* before = nullptr;  ///< null in an audit, and for a new file
  const Program* after = nullptr;
  Profile profile;
  const Revision* revision = nullptr;  ///< null in an audit

  mutable Allowance for_behaviour{20'000'000};
  mutable Allowance for_contracts{20'000'000};
  /// Undefined operations are many, and each is easy or else beyond reach.
  mutable Allowance for_undefined{2'000'000};

  /// Both sides have the function, with other code.
  bool edits(const std::string& function) const {
    const Function* old_code = before != nullptr ? before->function(function) : nullptr;
    const Function* new_code = after->function(function);
    return old_code != nullptr && new_code != nullptr && old_code->fingerprint != new_code->fingerprint;
  }

  /// The function is new, or has a call that it had not.
  bool gains_call(const std::string& function) const {
    const Function* old_code = before->function(function);
    return old_code == nullptr || !std::ranges::includes(old_code->callees, after->function(function)->callees);
  }

  const StandIns* stand_ins() const {
    return revision != nullptr && revision->stand_ins ? &*revision->stand_ins : nullptr;
  }
};

}  // namespace pmu::review::inline symbolic
