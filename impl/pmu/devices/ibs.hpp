// The load latency filter of AMD's instruction-based sampling. The hardware's threshold moves in steps of 128 cycles;
// software drops the rest.
#pragma once

#include <pmu/layout.hpp>

namespace pmu {

using IbsOp = Layout<Field<"l3missonly", "config:16">, Field<"cnt_ctl", "config:19">, Field<"ldlat", "config1:0-11">>;

/// The filter's part of the control register.
using IbsOpControl = Layout<Field<"ldlat_threshold", "config:59-62">, Field<"ldlat_enable", "config:63">>;

/// A threshold of 0 turns the filter off.
template <Word W = u64>
constexpr Truth<W> ibs_ldlat_is_valid(Arg<W> ldlat) {
  return ldlat == 0 || (ldlat >= 128 && ldlat <= 2048);
}

/// The control register, with its filter set for a valid threshold.
template <Word W = u64>
constexpr W ibs_control(Arg<W> control, Arg<W> ldlat) {
  const W steps = named("steps", select(ldlat == 0, W(0), (ldlat >> 7) - 1));
  const W coarse = named("coarse", IbsOpControl::field<"ldlat_threshold">.template with<W>(control, steps));
  return IbsOpControl::field<"ldlat_enable">.template with<W>(coarse, select(ldlat == 0, W(0), W(1)));
}

/// Whether the handler keeps a sample that the hardware let through.
template <Word W = u64>
constexpr Truth<W> ibs_keeps_sample(Arg<W> latency, Arg<W> ldlat) {
  return ldlat == 0 || latency > ldlat;
}

}  // namespace pmu
