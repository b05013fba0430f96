#include "review/contracts/judge.hpp"

#include "review/contracts/behaviour.hpp"
#include "review/execute/summary.hpp"

namespace pmu::review {

Judgement judge(const Revision& revision, const Profiles& profiles) {
  Judgement judgement;
  with_deep_stack([&] {
    const Program before(revision.before);
    Program after(revision.after);
    const Changes changes = find_changes(before, after);
    judgement = judge_behaviour({&before, &after, profiles.for_file(revision.after.path), &revision}, changes);
  });
  return judgement;
}

Inspection inspect(const Unit& /*unit*/, const Profiles& /*profiles*/) { return {}; }

}  // namespace pmu::review
