#include <pmu/devices/amd_l3.hpp>

#include "proofs/topics.hpp"
#include "spec/devices.hpp"

namespace pmu::proofs {

void add_amd_l3(Obligations& list) {
  list.holds<Scale::inputs>(
      "field.l3.one_thread",
      "The config word selects the CPU's own thread alone and all slices, and keeps its other bits.",
      []<Word W>(Case<W>& c) {
        const W core = c.word("core");
        const W apic_id = c.word("apic_id");
        const W config = ~c.word("config_complement");
        const Truth<W> smt = c.flag("smt");
        const W result = amd_l3_config<W>(config, core, apic_id, smt);
        return spec::l3_counts_only(result, core, select(smt, apic_id % 2, W(0))) &&
               spec::same_outside(result, config, W(spec::l3_mask_bits));
      });

  list.holds<Scale::inputs>(
      "field.l3.distinct", "The 8 threads of a complex get 8 different config words.", []<Word W>(Case<W>& c) {
        const W first_core = c.word("complex") * 4;
        const W one = c.bits("one_thread", 3);
        const W other = c.bits("other_thread", 3);
        const auto config_of = [&](const W& thread) {
          return amd_l3_config<W>(0, first_core + thread / 2, first_core * 2 + thread, always<W>());
        };
        return (config_of(one) == config_of(other)) == (one == other);
      });

  list.fails<Scale::inputs>("field.wrong.l3_all_threads",
                            "Setting the whole thread mask counts the CPU's own thread alone.", []<Word W>(Case<W>& c) {
                              return spec::l3_counts_only(c.show("config", W(spec::l3_mask_bits)), c.bits("core", 16),
                                                          W(0));
                            });

  list.fails<Scale::inputs>("field.wrong.l3_signed_core", "With a signed core id, some thread is still selected.",
                            []<Word W>(Case<W>& c) {
                              // C's remainder takes the sign of the dividend.
                              const W remainder = c.bits("core_magnitude", 16) % 4;
                              const W thread = select(c.flag("core_is_negative"), W(0) - remainder, remainder) * 2;
                              return c.show("thread_mask", (W(1) << (thread + 56)) >> 56) != 0;
                            });
}

}  // namespace pmu::proofs
