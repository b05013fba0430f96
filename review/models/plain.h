/* The kernel's usual names, for a C file that `compare` gets without the headers that it would have there. */
#include <stdbool.h>
#include <stdint.h>

typedef uint8_t u8;
typedef uint16_t u16;
typedef uint32_t u32;
typedef uint64_t u64;
typedef int8_t s8;
typedef int16_t s16;
typedef int32_t s32;
typedef int64_t s64;

#define NSEC_PER_SEC 1000000000L
#define U32_MAX UINT32_MAX
#define U64_MAX UINT64_MAX
#define BIT(n) (1UL << (n))
#define BIT_ULL(n) (1ULL << (n))
#define GENMASK(high, low) (~0UL << (low) & ~0UL >> (8 * (int)sizeof(long) - 1 - (high)))
#define GENMASK_ULL(high, low) (~0ULL << (low) & ~0ULL >> (63 - (high)))
#define min(a, b) ((a) < (b) ? (a) : (b))
#define max(a, b) ((a) < (b) ? (b) : (a))
#define likely(condition) (condition)
#define unlikely(condition) (condition)
#define div64_u64(a, b) ((u64)(a) / (u64)(b))
#define fls64(x) ((x) ? 64 - __builtin_clzll(x) : 0)
#define __ffs64(x) __builtin_ctzll(x)
