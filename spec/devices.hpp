// What particular hardware makes of its registers.
#pragma once

#include "spec/field.hpp"

namespace pmu::spec {

/// AMD L3: bit 56 + 2 * c + s counts sibling s of core c, and bits 51:48 choose the four slices.
template <Word W>
constexpr Truth<W> l3_counts_only(const W& config, const W& core, const W& sibling) {
  Truth<W> right = field_value(config, u64{0xf} << 48) == 0xf;
  for (u64 thread = 0; thread < 8; ++thread) {
    right = right && bit(config, W(56 + thread)) == (core % 4 == thread / 2 && sibling == thread % 2);
  }
  return right;
}

inline constexpr u64 l3_mask_bits = 0xff0f'0000'0000'0000;

/// IBS: with bit 63 set, only loads slower than 128 * (bits 62:59 + 1) cycles raise an interrupt.
template <Word W>
constexpr Truth<W> ibs_interrupts(const W& control, const W& latency) {
  return !bit(control, W(63)) || latency > (field_value(control, u64{0xf} << 59) + 1) * 128;
}

inline constexpr u64 ibs_filter_bits = 0xf800'0000'0000'0000;

/// The fields of Arm's MIDR_EL1.
template <Word W>
struct Midr {
  W implementer;
  W variant;
  W architecture;
  W part;
  W revision;

  constexpr explicit Midr(const W& midr)
      : implementer((midr >> 24) % 256),
        variant((midr >> 20) % 16),
        architecture((midr >> 16) % 16),
        part((midr >> 4) % 4096),
        revision(midr % 16) {}

  constexpr Truth<W> is_part(const W& of_implementer, const W& number) const {
    return implementer == of_implementer && architecture == 0xf && part == number;
  }

  constexpr Truth<W> is_olympus() const { return is_part(0x4e, 0x010); }

  constexpr Truth<W> is_older_than(const Midr& other) const {
    return variant < other.variant || (variant == other.variant && revision < other.revision);
  }
};

}  // namespace pmu::spec
