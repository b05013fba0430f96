#include "review/fragment/rebuild.hpp"

namespace pmu::review {

std::vector<Judgement> judge_from_mail(const Patch& /*patch*/, const MailOnly& /*options*/,
                                       const Profiles& /*profiles*/) {
  return {{.undecided = {"hunks are not rebuilt yet"}}};
}

}  // namespace pmu::review
