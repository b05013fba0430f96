#include "review/contracts/judge.hpp"

namespace pmu::review {

Profiles Profiles::load(const std::vector<std::string>& /*user_files*/) { return {}; }

Judgement judge(const Revision& /*revision*/, const Profiles& /*profiles*/) {
  return {.undecided = {"the executor is not written yet"}};
}

Inspection inspect(const Unit& /*unit*/, const Profiles& /*profiles*/) { return {}; }

}  // namespace pmu::review
