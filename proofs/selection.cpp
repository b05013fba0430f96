#include "spec/selection.hpp"

#include <pmu/devices/arm.hpp>

#include "proofs/topics.hpp"
#include "spec/devices.hpp"

namespace pmu::proofs {
namespace {

constexpr u64 olympus_r0p0 = 0x4e0f'0100;

/// Any event. Its number is given by the bits in which it differs from CPU_CYCLES, so that small inputs reach that.
template <Word W>
struct Event {
  W number;
  W threshold;
  Truth<W> branch_stack;
  Truth<W> smt;

  explicit Event(Case<W>& c)
      : number(c.word("event_xor_cycles") ^ 0x11),
        threshold(c.word("threshold")),
        branch_stack(c.flag("branch_stack")),
        smt(c.flag("smt")) {}

  Truth<W> allowed_before() const { return !(number != 0x11 || threshold != 0 || branch_stack || smt); }
  Truth<W> allowed_on(const W& midr) const {
    return may_use_cycle_counter<W>(number, threshold, branch_stack, smt, midr);
  }
};

template <Word W>
W any_version(Case<W>& c, const char* variant, const char* revision) {
  const W low = c.bits(revision, 4);
  return c.bits(variant, 4) * 0x10'0000 + low;
}

void add_cycle_counter(Obligations& list) {
  list.holds<Scale::inputs>("selection.midr.encoding", "A model and a version put each part in its field of the MIDR.",
                            []<Word W>(Case<W>& c) {
                              const W part = c.bits("part", 12);
                              const W implementer = c.bits("implementer", 8);
                              const W variant = c.bits("variant", 4);
                              const W revision = c.bits("revision", 4);
                              const W model = midr_model<W>(implementer, part);
                              const W version = midr_version<W>(variant, revision);
                              const spec::Midr<W> cpu(model | version);
                              return cpu.is_part(implementer, part) && cpu.variant == variant &&
                                     cpu.revision == revision && (model & ~u64{0xff0f'fff0}) == 0 &&
                                     (version & ~u64{0xf0'000f}) == 0;
                            });

  list.holds<Scale::inputs>(
      "selection.midr.range", "A CPU is in a range if it is that part, and neither too old nor too new.",
      []<Word W>(Case<W>& c) {
        const W change = c.word("midr_xor_model");
        const W model = (c.word("model_xor_olympus") ^ olympus_r0p0) & 0xff0f'fff0;
        const W first = c.word("first") & 0xf0'000f;
        const W last = c.word("last") & 0xf0'000f;
        const spec::Midr<W> cpu(model ^ change);
        const spec::Midr<W> listed(model);
        const Truth<W> same_part =
            cpu.implementer == listed.implementer && cpu.part == listed.part && cpu.architecture == listed.architecture;
        return midr_in_range<W>(model ^ change, model, first, last) ==
               (same_part && !cpu.is_older_than(spec::Midr<W>(first)) && !spec::Midr<W>(last).is_older_than(cpu));
      });

  list.holds<Scale::inputs>("selection.cycles.olympus",
                            "No event may use the cycle counter on Olympus, in any version.", []<Word W>(Case<W>& c) {
                              const Event<W> event(c);
                              return !event.allowed_on(any_version(c, "variant", "revision") | olympus_r0p0);
                            });

  list.holds<Scale::inputs>(
      "selection.cycles.others", "On every other CPU, the rule is as before.", []<Word W>(Case<W>& c) {
        const W midr = c.word("midr_xor_olympus") ^ olympus_r0p0;
        const Event<W> event(c);
        return event.allowed_on(midr) == (event.allowed_before() && !spec::Midr<W>(midr).is_olympus());
      });

  list.fails<Scale::inputs>("selection.wrong.old_rule",
                            "The rule before the fix keeps cycles off Olympus's cycle counter.",
                            []<Word W>(Case<W>& c) {
                              const Event<W> event(c);
                              const W midr = c.show("midr", any_version(c, "variant", "revision") | olympus_r0p0);
                              return spec::implies(spec::Midr<W>(midr).is_olympus(), !event.allowed_before());
                            });
}

void add_choice(Obligations& list) {
  list.holds("selection.counter",
             "The chosen counter is the lowest that is free and allowed; none only if there is none.",
             []<Word W>(Case<W>& c) {
               const W allowed = c.word("allowed");
               const W used = c.word("used");
               return spec::is_first_usable(choose_counter<W>(allowed, used), allowed, used);
             });

  list.holds<Scale::inputs>("selection.arm_counter",
                            "On Arm it is the cycle counter if that is allowed and free, else a general one.",
                            []<Word W>(Case<W>& c) {
                              const W general = c.word("general");
                              const W low_used = c.word("used");
                              const W used = low_used ^ select(c.flag("flip_cycle_counter"), W(1) << 31, W(0));
                              const Truth<W> may_use_cycles = c.flag("may_use_cycles");
                              const W chosen = choose_arm_counter<W>(general, used, may_use_cycles);
                              const Truth<W> cycles = may_use_cycles && !spec::bit(used, W(31));
                              return spec::implies(cycles, chosen == 31) &&
                                     spec::implies(!cycles, spec::is_first_usable(chosen, general % 0x8000'0000, used));
                            });
}

}  // namespace

void add_selection(Obligations& list) {
  add_cycle_counter(list);
  add_choice(list);
}

}  // namespace pmu::proofs
