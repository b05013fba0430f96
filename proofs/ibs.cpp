#include <pmu/devices/ibs.hpp>

#include "proofs/topics.hpp"
#include "spec/devices.hpp"

namespace pmu::proofs {
namespace {

/// As the kernel writes it, into a register whose filter is still clear.
template <Word W>
W literal_control(const W& ldlat, u64 shift) {
  return ((ldlat >> 7) - 1) << shift | W(1) << 63;
}

template <Word W>
Truth<W> keeps_exactly_the_slow(Case<W>& c, auto control_for) {
  const W latency = c.bits("latency", 16);
  const W ldlat = c.bits("ldlat", 12);
  c.assume(ldlat != 0 && ibs_ldlat_is_valid<W>(ldlat));
  const W control = c.show("control", control_for(ldlat));
  return (spec::ibs_interrupts(control, latency) && ibs_keeps_sample<W>(latency, ldlat)) == (latency > ldlat);
}

}  // namespace

void add_ibs(Obligations& list) {
  list.holds<Scale::inputs>("field.ibs.valid",
                            "A threshold is valid if it is 0, or within the hardware's lowest and highest.",
                            []<Word W>(Case<W>& c) {
                              const W ldlat = c.word("ldlat");
                              const Truth<W> from_lowest = spec::ibs_interrupts(W(1) << 63, ldlat + 1);
                              const Truth<W> to_highest = !spec::ibs_interrupts(W(spec::ibs_filter_bits), ldlat);
                              return ibs_ldlat_is_valid<W>(ldlat) == (ldlat == 0 || (from_lowest && to_highest));
                            });

  list.holds<Scale::inputs>("field.ibs.filter",
                            "Hardware and software together keep exactly the latencies above the threshold.",
                            []<Word W>(Case<W>& c) {
                              return keeps_exactly_the_slow(c, [](const W& ldlat) { return ibs_control<W>(0, ldlat); });
                            });

  list.holds<Scale::inputs>("field.ibs.off", "A threshold of 0 clears the filter and keeps every sample.",
                            []<Word W>(Case<W>& c) {
                              const W latency = c.bits("latency", 16);
                              const W before = ~c.word("control_complement");
                              const W control = ibs_control<W>(before, 0);
                              return control == (before & ~spec::ibs_filter_bits) &&
                                     spec::ibs_interrupts(control, latency) && ibs_keeps_sample<W>(latency, 0);
                            });

  list.holds<Scale::inputs>(
      "field.ibs.macros", "The named fields give the same bits as the literal 0xFFF and 59 that they replace.",
      []<Word W>(Case<W>& c) {
        const W config1 = c.word("config1");
        const W before = ~c.word("control_complement");
        const W ldlat = IbsOp::field<"ldlat">.template get<W>(config1);
        const W literal = (before & ~spec::ibs_filter_bits) | literal_control(config1 & 0xfff, 59);
        const Truth<W> in_use = ldlat != 0 && ibs_ldlat_is_valid<W>(ldlat);
        return ldlat == (config1 & 0xfff) && spec::implies(in_use, ibs_control<W>(before, ldlat) == literal);
      });

  list.fails<Scale::inputs>(
      "field.wrong.ibs_shift", "With the threshold at bit 60, the filters keep the latencies above it.",
      []<Word W>(Case<W>& c) {
        return keeps_exactly_the_slow(c, [](const W& ldlat) { return literal_control(ldlat, 60); });
      });
}

}  // namespace pmu::proofs
