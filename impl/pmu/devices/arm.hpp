// Arm PMUv3: its event fields, the CPU's identity (MIDR), and who may use the cycle counter.
#pragma once

#include <pmu/layout.hpp>
#include <pmu/selection.hpp>

namespace pmu {

using ArmPmuV3 = Layout<Field<"event", "config:0-15">, Field<"long", "config1:0">, Field<"rdpmc", "config1:1">,
                        Field<"threshold_count", "config1:2">, Field<"threshold_compare", "config1:3-4">,
                        Field<"threshold", "config1:5-16">>;

inline constexpr u64 arm_cycles_event = 0x11;
inline constexpr u64 arm_cycle_counter = 31;

/// The MIDR of a part's first version. Every CPU with a PMUv3 has architecture 0xf.
template <Word W = u64>
constexpr W midr_model(Arg<W> implementer, Arg<W> part) {
  return (implementer << 24) | 0xf'0000 | (part << 4);
}

/// The bits of a MIDR that say "rNpM".
template <Word W = u64>
constexpr W midr_version(Arg<W> variant, Arg<W> revision) {
  return (variant << 20) | revision;
}

/// Whether the CPU is that `midr_model`, from one `midr_version` to another.
template <Word W = u64>
constexpr Truth<W> midr_in_range(Arg<W> midr, Arg<W> model, Arg<W> first, Arg<W> last) {
  const W version = named("version", midr & 0x00f0'000f);
  return (midr & 0xff0f'fff0) == model && version >= first && version <= last;
}

/// The cycle counter has no threshold and no branch records, counts for a whole core, and on NVIDIA's Olympus also
/// counts while the core waits.
template <Word W = u64>
constexpr Truth<W> may_use_cycle_counter(Arg<W> event, Arg<W> threshold, Truth<W> branch_stack, Truth<W> smt,
                                         Arg<W> midr) {
  const Truth<W> olympus = named("olympus", midr_in_range<W>(midr, midr_model(0x4e, 0x010), 0, midr_version(15, 15)));
  return event == arm_cycles_event && threshold == 0 && !branch_stack && !smt && !olympus;
}

/// The cycle counter if the event may use it and it is free, else the lowest free general counter, else 64.
template <Word W = u64>
constexpr W choose_arm_counter(Arg<W> general, Arg<W> used, Truth<W> may_use_cycles) {
  const Truth<W> cycles_free = named("cycles_free", ((used >> arm_cycle_counter) & 1) == 0);
  const W other = named("other", choose_counter<W>(general & low_bits(arm_cycle_counter), used));
  return select(may_use_cycles && cycles_free, W(arm_cycle_counter), other);
}

}  // namespace pmu
