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

/// Some faults show only after the front end: bad assembly, and an assertion that the optimiser settles.
void finish_compiling(Comparison& comparison, const Step& step) {
  const auto finish = [&](Comparison::Side& side, const Snapshot& snapshot, const Rebuild& rebuild) {
    if (side.compiled.ir)
      side.compiled.error = back_end_error(snapshot, side.path, comparison.target, *side.compiled.ir, rebuild);
  };
  finish(comparison.after, step.after, comparison.judgement ? comparison.judgement->rebuild : Rebuild());
  if (!comparison.after.fails()) return;
  finish(comparison.before, step.before, {});
  comparison.judgement.reset();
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
  if (before.fails()) return finish_compiling(comparison, step);
  if (before.compiled.ir && after.compiled.ir && *before.compiled.ir == *after.compiled.ir) {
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
  finish_compiling(comparison, step);
}

}  // namespace pmu::review
