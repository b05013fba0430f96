#include "review/check/comparison.hpp"

#include "review/system/error.hpp"

namespace pmu::review {
namespace {

/// Two plain compiles side by side are done before a preamble is. A file that is patched again will be so once more.
Preamble preamble_for(const Comparison& comparison, const Step& step, Reuse reuse) {
  if (reuse != Reuse::perhaps) return reuse == Reuse::often ? Preamble::precompiled : Preamble::plain;
  if (comparison.before.path.empty() || comparison.after.path.empty()) return Preamble::plain;
  const auto had = [&](Preamble preamble) {
    return is_compiled(step.before, comparison.before.path, comparison.target, preamble);
  };
  if (!had(Preamble::plain)) return had(Preamble::precompiled) ? Preamble::precompiled : Preamble::plain;
  return is_compiled(step.after, comparison.after.path, comparison.target, Preamble::plain) ? Preamble::plain
                                                                                            : Preamble::precompiled;
}

}  // namespace

void compare(Comparison& comparison, const Step& step, Reuse reuse, const Workspace& workspace,
             const Profiles& profiles) {
  auto& [before, after, architecture, target, judgement] = comparison;
  target = workspace.target_for(after.path.empty() ? step.before : step.after, comparison.path(), *architecture);
  const Preamble preamble = preamble_for(comparison, step, reuse);
  for_each_index(2, [&](std::size_t index) {
    Comparison::Side& side = index == 0 ? comparison.before : comparison.after;
    if (side.path.empty()) return;
    side.compiled = compile_file(index == 0 ? step.before : step.after, side.path, comparison.target, preamble);
  });
  if (after.fails()) return;
  // What the patch leaves as it was needs no back end.
  if (before.compiled.ir && after.compiled.ir && *before.compiled.ir == *after.compiled.ir) {
    judgement = {.behaviour = Behaviour::same};
    return;
  }
  const auto unit = [&](const Snapshot& snapshot, const Comparison::Side& side) {
    return workspace.unit(snapshot, side.path.empty() ? comparison.path() : side.path, comparison.target,
                          side.compiled);
  };
  // Some faults show only after the front end: bad assembly, and an assertion that the optimiser settles.
  const auto late_error = [&](const Snapshot& snapshot, const Comparison::Side& side, const Rebuild& rebuild) {
    return side.compiled.ir ? back_end_error(snapshot, side.path, comparison.target, *side.compiled.ir, rebuild)
                            : side.compiled.error;
  };
  std::optional<std::string> error;
  if (!before.fails()) {
    judgement =
        judge({.architecture = std::string(architecture->name),
               .before = unit(step.before, before),
               .after = unit(step.after, after),
               .removed = step.removed,
               .added = step.added,
               .promises_no_change = step.promises_no_change},
              profiles, [&](const Rebuild& rebuild) { error = late_error(step.after, comparison.after, rebuild); });
  }
  after.compiled.error = error ? *error : late_error(step.after, after, {});
  if (!after.fails()) return;
  before.compiled.error = late_error(step.before, before, {});
  judgement.reset();
}

}  // namespace pmu::review
