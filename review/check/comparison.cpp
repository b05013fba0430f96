#include "review/check/comparison.hpp"

#include "review/system/error.hpp"

namespace pmu::review {

void compare(Comparison& comparison, const Step& step, Preamble preamble, const Workspace& workspace,
             const Profiles& profiles) {
  auto& [before, after, architecture, is_patched, target, judgement] = comparison;
  target = workspace.target_for(after.path.empty() ? step.before : step.after, comparison.path(), *architecture);
  for_each_index(2, [&](std::size_t index) {
    Comparison::Side& side = index == 0 ? comparison.before : comparison.after;
    if (side.path.empty()) return;
    side.compiled = compile_file(index == 0 ? step.before : step.after, side.path, comparison.target, preamble);
  });
  if (before.fails() || after.fails()) return;
  if (!is_patched && *before.compiled.ir == *after.compiled.ir) {
    judgement = {.behaviour = Behaviour::same};
    return;
  }
  const auto unit = [&](const Snapshot& snapshot, const Comparison::Side& side) {
    return workspace.unit(snapshot, side.path.empty() ? comparison.path() : side.path, comparison.target,
                          side.compiled);
  };
  judgement = judge({.architecture = std::string(architecture->name),
                     .before = unit(step.before, before),
                     .after = unit(step.after, after),
                     .removed = step.removed,
                     .added = step.added},
                    profiles);
}

}  // namespace pmu::review
