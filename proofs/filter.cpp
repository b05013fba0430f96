#include <pmu/period.hpp>

#include "proofs/kernel_filter.hpp"
#include "proofs/topics.hpp"
#include "spec/period.hpp"

namespace pmu::proofs {
namespace {

/// The kernel's steps add 7, which takes a word of this size to leave room for.
constexpr unsigned bits_for_kernel_steps = 5;

template <Word W>
struct Step {
  W period;
  W target;
  W next;

  explicit Step(Case<W>& c)
      : period(c.word("period")), target(c.word("target")), next(filter_step<W>(period, target)) {}

  W gap_from(const W& other) const { return spec::distance(other, spec::goal_of(target)); }
  Truth<W> is_up_to(const W& most) const { return period <= most && target <= most; }
  Truth<W> is_positive() const { return period != 0 && target != 0; }
};

/// 2^62, of a 64-bit word.
template <Word W>
W quarter() {
  return W(1) << (word_bits<W>() - 2);
}

void add_reference(Obligations& list) {
  list.holds("period.filter.toward", "A step never moves away from the target.", []<Word W>(Case<W>& c) {
    const Step<W> step(c);
    return spec::moves_toward(step.period, step.target, step.next);
  });

  list.holds("period.filter.never_past", "A step never passes the target.", []<Word W>(Case<W>& c) {
    const Step<W> step(c);
    return spec::never_passes(step.period, step.target, step.next);
  });

  list.holds("period.filter.rest", "The period rests only at the target.", []<Word W>(Case<W>& c) {
    const Step<W> step(c);
    return spec::rests_only_at_target(step.period, step.target, step.next);
  });

  list.holds("period.filter.eighth", "A step is the least that covers an eighth of the gap.", []<Word W>(Case<W>& c) {
    const Step<W> step(c);
    return spec::moves_toward(step.period, step.target, step.next) &&
           spec::moves_an_eighth(step.period, step.target, step.next);
  });

  list.holds("period.filter.symmetric", "A step down is as long as the step up over the same gap.",
             []<Word W>(Case<W>& c) {
               const Step<W> step(c);
               c.assume(step.is_positive());
               return step.next - step.period == step.target - filter_step<W>(step.target, step.period);
             });

  list.holds("period.filter.converges", "A step leaves at most 7/8 of the gap, so 333 steps reach any target.",
             []<Word W>(Case<W>& c) {
               const Step<W> step(c);
               const spec::Wide<W> gap = spec::wide(step.gap_from(step.period));
               return (spec::wide(step.gap_from(step.next)) << 3) + gap <= gap << 3;
             });

  list.holds("period.filter.kernel", "Up to 2^62, a step is the same as the patched kernel's.",
             []<Word W>(Case<W>& c) {
               const Step<W> step(c);
               c.assume(step.is_positive() && step.is_up_to(quarter<W>()));
               return step.next == patched_kernel_step(step.period, step.target);
             })
      .from_bits(bits_for_kernel_steps);

  list.holds("period.left", "period_left is stale exactly when, as a signed number, it exceeds 8 periods.",
             []<Word W>(Case<W>& c) {
               const W left = c.word("period_left");
               const W period = c.word("period");
               return period_left_is_stale<W>(left, period) == spec::must_clear_left(left, period);
             });
}

void add_known_wrong(Obligations& list) {
  list.fails("period.wrong.old_step", "Before the fix, the kernel's period rests only at the target.",
             []<Word W>(Case<W>& c) {
               const Step<W> step(c);
               c.assume(step.is_positive() && step.is_up_to(quarter<W>()));
               return spec::rests_only_at_target(step.period, step.target,
                                                 c.show("next", old_kernel_step(step.period, step.target)));
             })
      .from_bits(bits_for_kernel_steps);

  list.fails<Scale::inputs>("period.wrong.old_path", "Before the fix, the kernel's period gets from 1000 to 9.",
                            []<Word W>(Case<W>& c) {
                              W period = c.bits("period", 10);
                              const W target = c.bits("target", 4);
                              c.assume(period == 1000 && target == 9);
                              for (int step = 0; step < 64; ++step) period = old_kernel_step(period, target);
                              return c.show("sticks_at", period) == target;
                            });

  list.fails("period.wrong.patched_near_2_63",
             "Below 2^63, the patched kernel's step moves toward the target and not past it.",
             []<Word W>(Case<W>& c) {
               const Step<W> step(c);
               c.assume(step.is_positive() && step.is_up_to(~W(0) >> 1));
               const W next = c.show("next", patched_kernel_step(step.period, step.target));
               return spec::moves_toward(step.period, step.target, next) &&
                      spec::never_passes(step.period, step.target, next);
             })
      .from_bits(bits_for_kernel_steps);
}

}  // namespace

void add_filter(Obligations& list) {
  add_reference(list);
  add_known_wrong(list);
}

}  // namespace pmu::proofs
