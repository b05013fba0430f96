#include <pmu/period.hpp>

#include "proofs/topics.hpp"
#include "spec/period.hpp"

namespace pmu::proofs {
namespace {

template <Word W>
struct Limit {
  W period;
  W minimum;
  W aligned_bits;

  explicit Limit(Case<W>& c)
      : period(c.word("period")), minimum(c.word("minimum")), aligned_bits(c.index("aligned_bits")) {
    c.assume(minimum != 0 && spec::is_aligned(minimum, aligned_bits));
  }

  W operator()(const W& wanted) const { return limit_period<W>(wanted, minimum, W(1) << aligned_bits); }
};

}  // namespace

void add_arming(Obligations& list) {
  list.holds("period.arm.clamp", "The armed period is the nearest one from 1 to half the range.",
             []<Word W>(Case<W>& c) {
               const W period = c.word("period");
               const W width = c.width();
               return spec::is_nearest_armable(armed_period<W>(period, width), period, width);
             });

  list.holds("period.arm.overflow",
             "The start value fits, overflows after the armed period, and leaves a quarter of the range.",
             []<Word W>(Case<W>& c) {
               const W period = c.word("period");
               const W width = c.width();
               const W written = start_value<W>(period, width);
               return spec::fits(written, width) &&
                      spec::overflows_after(written, armed_period<W>(period, width), width) &&
                      spec::leaves_a_quarter(written, width);
             });

  list.fails("period.wrong.arm_unclamped", "Writing the negated period, unclamped, leaves a quarter of the range.",
             []<Word W>(Case<W>& c) {
               const W period = c.word("period");
               const W width = c.width();
               c.assume(spec::is_sampling_period(period));
               return spec::leaves_a_quarter(c.show("written", (W(0) - period) & low_bits<W>(width)), width);
             });

  list.holds("period.limit.exact", "A limited period is the largest aligned one up to the period, or else the minimum.",
             []<Word W>(Case<W>& c) {
               const Limit<W> limit(c);
               return spec::is_limited(limit(limit.period), limit.period, limit.minimum, limit.aligned_bits);
             });

  list.holds("period.limit.laws", "The limit is monotone, is idempotent, and keeps its minimum.",
             []<Word W>(Case<W>& c) {
               const Limit<W> limit(c);
               const W other = c.word("other_period");
               const W limited = limit(limit.period);
               return spec::is_monotone(limit.period, limited, other, limit(other)) &&
                      spec::is_idempotent(limited, limit(limited)) && spec::keeps_its_minimum(limit.minimum, limited);
             });

  list.fails("period.wrong.limit_narrow_mask", "Aligning with a 32-bit mask keeps the minimum.",
             []<Word W>(Case<W>& c) {
               const Limit<W> limit(c);
               const W narrow = spec::highest(word_bits<W>() >> 1);
               c.assume(limit.minimum <= narrow);
               return spec::keeps_its_minimum(limit.minimum, c.show("limited", limit(limit.period) & narrow));
             });
}

}  // namespace pmu::proofs
