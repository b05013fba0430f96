// The L3 cache counters of AMD family 17h. Four cores, or eight threads, share one cache.
#pragma once

#include <pmu/layout.hpp>

namespace pmu {

using AmdL3 = Layout<Field<"event", "config:0-7">, Field<"umask", "config:8-15">, Field<"slicemask", "config:48-51">,
                     Field<"threadmask", "config:56-63">>;

/// A hardware thread's number within its complex, from 0 to 7.
template <Word W = u64>
constexpr W amd_l3_thread(Arg<W> core, Arg<W> apic_id, Truth<W> smt) {
  return (core & 3) * 2 + select(smt, apic_id & 1, W(0));
}

/// The config word that counts that thread alone, in all slices.
template <Word W = u64>
constexpr W amd_l3_config(Arg<W> config, Arg<W> core, Arg<W> apic_id, Truth<W> smt) {
  const W thread_bit = named("thread_bit", W(1) << amd_l3_thread<W>(core, apic_id, smt));
  const W all_slices = named("all_slices", AmdL3::field<"slicemask">.template with<W>(config, 0xf));
  return AmdL3::field<"threadmask">.template with<W>(all_slices, thread_bit);
}

}  // namespace pmu
