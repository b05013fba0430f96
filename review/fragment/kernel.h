/*
 * What is known without a tree: perf's core types, and the kernel's usual macros and primitives. The names are the
 * kernel's. The layouts are not, and a member that is missing here gets a stand-in like any other name.
 *
 * This file is not given to Clang. Each definition is looked up when a patch uses its name, so each starts at the
 * margin, declares one name, and depends on no #if.
 */

typedef unsigned char u8;
typedef unsigned short u16;
typedef unsigned int u32;
typedef unsigned long long u64;
typedef signed char s8;
typedef short s16;
typedef int s32;
typedef long long s64;
typedef u8 __u8;
typedef u16 __u16;
typedef u32 __u32;
typedef u64 __u64;
typedef s32 __s32;
typedef s64 __s64;
typedef u8 uint8_t;
typedef u16 uint16_t;
typedef u32 uint32_t;
typedef u64 uint64_t;
typedef s32 int32_t;
typedef s64 int64_t;
typedef _Bool bool;
typedef unsigned int uint;
typedef unsigned long ulong;
typedef unsigned long size_t;
typedef long ssize_t;
typedef unsigned long uintptr_t;
typedef int irqreturn_t;
/* "volatile" marks those that the kernel wraps in a struct. */
typedef volatile s64 local64_t;
typedef volatile s64 atomic64_t;
typedef volatile int atomic_t;

struct perf_event_attr {
	u32 type, size;
	u64 config;
	union { u64 sample_period, sample_freq; };
	u64 sample_type, read_format;
	u64 disabled : 1, inherit : 1, pinned : 1, exclusive : 1, exclude_user : 1, exclude_kernel : 1, exclude_hv : 1,
	    exclude_idle : 1, freq : 1, enable_on_exec : 1, watermark : 1, precise_ip : 2, exclude_host : 1,
	    exclude_guest : 1, aux_output : 1, sigtrap : 1;
	u64 config1, config2, config3, branch_sample_type;
};

struct hw_perf_event_extra {
	u64 config;
	unsigned int reg;
	int alloc, idx;
};

struct hw_perf_event {
	u64 config, last_tag;
	unsigned long config_base, event_base;
	int event_base_rdpmc, idx, last_cpu, flags, state;
	struct hw_perf_event_extra extra_reg, branch_reg;
	local64_t prev_count, period_left;
	u64 sample_period, last_period, interrupts, interrupts_seq, freq_time_stamp, freq_count_stamp;
};

struct pmu {
	int type, capabilities;
};

struct perf_event {
	struct perf_event *group_leader, *parent;
	struct pmu *pmu;
	void *pmu_private;
	int state, cpu, oncpu, nr_siblings, event_caps, group_caps;
	unsigned int attach_state;
	local64_t count;
	u64 total_time_enabled, total_time_running;
	struct perf_event_attr attr;
	struct hw_perf_event hw;
};

#define PERF_HES_STOPPED 1
#define PERF_HES_UPTODATE 2
#define PERF_HES_ARCH 4
#define PERF_EF_START 1
#define PERF_EF_RELOAD 2
#define PERF_EF_UPDATE 4
#define is_sampling_event(event) ((bool)(event)->attr.sample_period)

/* Annotations that mean nothing to the arithmetic. */
#define __iomem
#define __user
#define __percpu
#define __rcu
#define __force
#define __init
#define __exit
#define __initconst
#define __initdata
#define __read_mostly
#define __ro_after_init
#define __maybe_unused
#define __always_unused
#define __must_check
#define __weak
#define __packed
#define __always_inline
#define noinline
#define notrace
#define fallthrough
#define __typeof__ typeof
#define likely(condition) (!!(condition))
#define unlikely(condition) (!!(condition))
#define READ_ONCE(object) (PMUPROOF_REFUSE(sizeof(*&(object)) > 8, "it seems too large to read at once"), (object))
#define WRITE_ONCE(object, value) (*(volatile typeof(object) *)&(object) = (value))
#define BUILD_BUG_ON(condition)

#define true ((bool)1)
#define false ((bool)0)
#define NULL ((void *)0)
#define EPERM 1
#define ENOENT 2
#define EIO 5
#define ENXIO 6
#define E2BIG 7
#define EAGAIN 11
#define ENOMEM 12
#define EACCES 13
#define EFAULT 14
#define EBUSY 16
#define EEXIST 17
#define ENODEV 19
#define EINVAL 22
#define ENOSPC 28
#define ERANGE 34
#define EOVERFLOW 75
#define EOPNOTSUPP 95
#define IRQ_NONE 0
#define IRQ_HANDLED 1
#define NSEC_PER_USEC 1000L
#define NSEC_PER_MSEC 1000000L
#define NSEC_PER_SEC 1000000000L
#define PAGE_SHIFT 12
#define PAGE_SIZE (1UL << PAGE_SHIFT)
#define U8_MAX ((u8)255)
#define U16_MAX ((u16)65535)
#define U32_MAX 0xffffffffU
#define U64_MAX (~0ULL)
#define S32_MAX 0x7fffffff
#define S64_MAX 0x7fffffffffffffffLL
#define INT_MAX S32_MAX
#define UINT_MAX U32_MAX
#define LONG_MAX ((long)(~0UL >> 1))
#define ULONG_MAX (~0UL)
#define LLONG_MAX S64_MAX
#define ULLONG_MAX U64_MAX

#define UL(number) number##UL
#define ULL(number) number##ULL
#define BITS_PER_BYTE 8
#define BITS_PER_TYPE(type) (8 * sizeof(type))
#define BITS_PER_LONG ((int)BITS_PER_TYPE(long))
#define BITS_PER_LONG_LONG 64
#define BIT(number) (1UL << (number))
#define BIT_ULL(number) (1ULL << (number))
#define PMUPROOF_ONES(zero, high, low) ~(zero + PMUPROOF_REFUSE((high) < (low), "the high bit is below the low one"))
#define GENMASK(high, low) (PMUPROOF_ONES(0UL, high, low) << (low) & ~0UL >> (BITS_PER_LONG - 1 - (high)))
#define GENMASK_ULL(high, low) (PMUPROOF_ONES(0ULL, high, low) << (low) & ~0ULL >> (63 - (high)))
#define lower_32_bits(value) ((u32)(value))
#define upper_32_bits(value) ((u32)((u64)(value) >> 16 >> 16))
#define sign_extend32(value, sign_bit) ((s32)((u32)(value) << (31 - (sign_bit))) >> (31 - (sign_bit)))
#define sign_extend64(value, sign_bit) ((s64)((u64)(value) << (63 - (sign_bit))) >> (63 - (sign_bit)))
#define hweight32(value) __builtin_popcount(value)
#define hweight64(value) ((unsigned long)__builtin_popcountll(value))

/* The top bit keeps the count defined while the mask is an unknown constant. */
#define PMUPROOF_LOW_BIT(mask) __builtin_ctzll((u64)(mask) | ~(~0ULL >> 1))
#define PMUPROOF_FIELD_SHIFT(mask, value) (PMUPROOF_LOW_BIT(mask) + \
	PMUPROOF_REFUSE(!(mask) || ((mask) + (1ULL << PMUPROOF_LOW_BIT(mask)) & (mask)), "the mask is no run of bits") + \
	PMUPROOF_REFUSE((value) & ~((mask) >> PMUPROOF_LOW_BIT(mask)), "the value is too large for the field"))
#define FIELD_MAX(mask) ((mask) >> PMUPROOF_FIELD_SHIFT(mask, 0))
#define FIELD_GET(mask, word) ((typeof(mask))(((word) & (mask)) >> PMUPROOF_FIELD_SHIFT(mask, 0) + PMUPROOF_REFUSE( \
	PMUPROOF_WIDEST_GUESS && (0ULL + (mask)) >> 4 * sizeof(word) >> 4 * sizeof(word), "it seems wider than the word")))
#define FIELD_PREP(mask, value) ((typeof(mask))(value) << PMUPROOF_FIELD_SHIFT(mask, value) & (mask))
#define FIELD_MODIFY(mask, word, value) (*(word) = (*(word) & ~(mask)) | FIELD_PREP(mask, value))

#define PMUPROOF_PICK(a, order, b) ({ __auto_type __a = (a); __auto_type __b = (b); __a order __b ? __a : __b; })
#define min(a, b) PMUPROOF_PICK(a, <, b)
#define max(a, b) PMUPROOF_PICK(a, >, b)
#define min_t(type, a, b) min((type)(a), (type)(b))
#define max_t(type, a, b) max((type)(a), (type)(b))
#define clamp(value, least, most) min(max(value, least), most)
#define clamp_t(type, value, least, most) clamp((type)(value), (type)(least), (type)(most))
#define clamp_val(value, least, most) clamp_t(typeof(value), value, least, most)
#define swap(a, b) ({ __auto_type __kept = (a); (a) = (b); (b) = __kept; })
#define DIV_ROUND_UP(dividend, divisor) (((dividend) + (divisor) - 1) / (divisor))
#define round_down(value, step) ((value) & ~(typeof(value))((step) - 1))
#define ALIGN(value, step) round_down((value) + (typeof(value))((step) - 1), step)
#define div64_u64(dividend, divisor) ((u64)(dividend) / (u64)(divisor))
#define div64_s64(dividend, divisor) ((s64)(dividend) / (s64)(divisor))
#define div_u64(dividend, divisor) ((u64)(dividend) / (u32)(divisor))
#define div_s64(dividend, divisor) ((s64)(dividend) / (s32)(divisor))
#define do_div(value, divisor) PMUPROOF_DO_DIV(value, divisor)

/* Where a member lies in a struct is not known, so the struct is just some object that the member decides. */
__attribute__((__const__)) void *pmuproof_struct_around(const void *member);
#define container_of(pointer, type, member) ((type *)pmuproof_struct_around(pointer))
#define list_entry container_of
#define hlist_entry container_of
#define hlist_entry_safe(pointer, type, member) ((pointer) ? container_of(pointer, type, member) : NULL)

/* The models of the kernel's primitives run in place of these. */
s64 local64_read(const local64_t *cell);
void local64_set(local64_t *cell, s64 value);
void local64_add(s64 value, local64_t *cell);
void local64_sub(s64 value, local64_t *cell);
s64 local64_xchg(local64_t *cell, s64 value);
s64 local64_cmpxchg(local64_t *cell, s64 expected, s64 value);
bool local64_try_cmpxchg(local64_t *cell, s64 *expected, s64 value);
#define local64_inc(cell) local64_add(1, cell)
s64 atomic64_read(const atomic64_t *cell);
void atomic64_set(atomic64_t *cell, s64 value);
void atomic64_add(s64 value, atomic64_t *cell);
int atomic_read(const atomic_t *cell);
void atomic_set(atomic_t *cell, int value);
int fls(u32 word);
int fls64(u64 word);

u8 __raw_readb(const void *address);
u16 __raw_readw(const void *address);
u32 __raw_readl(const void *address);
u64 __raw_readq(const void *address);
void __raw_writeb(u8 value, void *address);
void __raw_writew(u16 value, void *address);
void __raw_writel(u32 value, void *address);
void __raw_writeq(u64 value, void *address);
#define readb_relaxed __raw_readb
#define readw_relaxed __raw_readw
#define readl_relaxed __raw_readl
#define readq_relaxed __raw_readq
#define writeb_relaxed __raw_writeb
#define writew_relaxed __raw_writew
#define writel_relaxed __raw_writel
#define writeq_relaxed __raw_writeq
void pmuproof_hook_note_barrier(void);
#define PMUPROOF_ORDERED(access) (pmuproof_hook_note_barrier(), access)
#define readb(address) PMUPROOF_ORDERED(__raw_readb(address))
#define readw(address) PMUPROOF_ORDERED(__raw_readw(address))
#define readl(address) PMUPROOF_ORDERED(__raw_readl(address))
#define readq(address) PMUPROOF_ORDERED(__raw_readq(address))
#define writeb(value, address) PMUPROOF_ORDERED(__raw_writeb(value, address))
#define writew(value, address) PMUPROOF_ORDERED(__raw_writew(value, address))
#define writel(value, address) PMUPROOF_ORDERED(__raw_writel(value, address))
#define writeq(value, address) PMUPROOF_ORDERED(__raw_writeq(value, address))
#define ioread32 readl
#define iowrite32 writel
