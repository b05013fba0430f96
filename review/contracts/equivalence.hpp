// Whether one function does the same before and after a patch.
#pragma once

#include "review/contracts/setting.hpp"

namespace pmu::review::inline symbolic {

struct Comparison {
  Behaviour behaviour = Behaviour::undecided;
  Difference difference;
  bool too_hard = false;  ///< for the solver, in the steps that it had
  std::string reason;     ///< why it is undecided
  std::vector<std::string> assumptions;
  /// Of a proof: the changed lines that some input reaches, before and after.
  Lines reached[2];
  /// Of a proof: the other functions with a body that it took to be the same without running them.
  std::set<std::string> not_run;
};

/// `to_run` names the callees that must not be summarised.
Comparison compare_function(const Setting& setting, const std::string& function, std::set<std::string> to_run,
                            unsigned steps);

}  // namespace pmu::review::inline symbolic
