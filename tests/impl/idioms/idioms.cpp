// Each job twice: by the library, and as it is usually written in C. A test counts the instructions of both.
#include <pmu/pmu.hpp>

using pmu::u64;

#define BOTH(name, parameters, ours, idiom)              \
  extern "C" u64 ours_##name parameters { return ours; } \
  extern "C" u64 idiom_##name parameters { return idiom; }

#define MASK(width) (~0ULL >> (64 - (width)))
#define MAX(a, b) ((a) < (b) ? (b) : (a))
#define MIN(a, b) ((a) < (b) ? (a) : (b))

static u64 filter(u64 period, u64 target) {
  if (target == 0) target = 1;
  if (period < target) return period + (target - period - 1) / 8 + 1;
  if (period > target) return period - (period - target - 1) / 8 - 1;
  return period;
}

static bool is_listed(u64 midr, u64 model, u64 first, u64 last) {
  const u64 version = midr & 0xf0000f;
  return (midr & 0xff0ffff0) == model && version >= first && version <= last;
}

BOTH(elapsed, (u64 a, u64 b, u64 width), pmu::elapsed(a, b, width), (b - a) & MASK(width))
BOTH(elapsed_48, (u64 a, u64 b), pmu::elapsed(a, b, 48), (b - a) & MASK(48))
BOTH(over_wrap, (u64 a, u64 b, u64 width), pmu::elapsed_over_wrap(a, b, width),
     ((b - a) & MASK(width)) + (b >= a ? MASK(width) + 1 : 0))
BOTH(halves, (u64 a, u64 low, u64 b), pmu::join_halves(a, low, b), b << 32 | (a == b ? low : 0))
BOTH(filter, (u64 period, u64 target), pmu::filter_step(period, target), filter(period, target))
BOTH(start, (u64 period), pmu::start_value(period, 48), -MIN(MAX(period, 1), 1ULL << 47) & MASK(48))
BOTH(limit, (u64 period), pmu::limit_period(period, 128, 64), MAX(period, 128) & ~0x3fULL)
BOTH(get, (u64 config), pmu::IntelEventSelect::field<"umask">.get(config), config >> 8 & 0xff)
BOTH(set, (u64 config, u64 value), pmu::IntelEventSelect::field<"cmask">.with(config, value),
     (config & ~0xff000000ULL) | (value << 24 & 0xff000000ULL))
BOTH(get_split, (u64 config), pmu::AmdEventSelect::field<"event">.get(config), (config & 0xff) | (config >> 24 & 0xf00))
BOTH(set_split, (u64 config, u64 value), pmu::AmdEventSelect::field<"event">.with(config, value),
     (config & ~0xf000000ffULL) | (value & 0xff) | (value & 0xf00) << 24)
BOTH(midr, (u64 midr, u64 model, u64 first, u64 last), pmu::midr_in_range(midr, model, first, last),
     is_listed(midr, model, first, last))
BOTH(choose, (u64 allowed, u64 used), pmu::choose_counter(allowed, used),
     (allowed & ~used) != 0 ? u64(__builtin_ctzll(allowed & ~used)) : 64)
