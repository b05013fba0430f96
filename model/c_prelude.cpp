#include "model/c_printer.hpp"

namespace pmu::model {

const char* const c_prelude = R"(#ifdef __KERNEL__
#include <linux/bitops.h>
#include <linux/math64.h>
#include <linux/types.h>

#define pmu_divide(a, b)	div64_u64(a, b)
#define pmu_multiply_high(a, b)	mul_u64_u64_shr(a, b, 64)
#define pmu_bit_length(x)	((u64)fls64(x))

static inline u64 pmu_lowest_bit(u64 x)
{
	return x ? __ffs64(x) : 64;
}
#else
#include <stdbool.h>
#include <stdint.h>

/* A macro, and undefined at the end, so that it cannot clash with a program's own u64. */
#pragma push_macro("u64")
#undef u64
#define u64 uint64_t

static inline u64 pmu_bits_multiply_high_by_halves(u64 a, u64 b);

static inline u64 pmu_divide(u64 a, u64 b)
{
	return a / b;
}

static inline u64 pmu_multiply_high(u64 a, u64 b)
{
#ifdef __SIZEOF_INT128__
	return (u64)(__extension__(unsigned __int128)a * b >> 64);
#else
	return pmu_bits_multiply_high_by_halves(a, b);
#endif
}

static inline u64 pmu_bit_length(u64 x)
{
	return x ? 64 - (u64)__builtin_clzll(x) : 0;
}

static inline u64 pmu_lowest_bit(u64 x)
{
	return x ? (u64)__builtin_ctzll(x) : 64;
}
#endif

static inline bool pmu_signed_less(u64 a, u64 b)
{
	return (int64_t)a < (int64_t)b;
}
)";

const char* const c_epilogue = R"(#ifndef __KERNEL__
#pragma pop_macro("u64")
#endif
)";

}  // namespace pmu::model
