/* What CBMC needs to check the handler's read in the kernel's CXL driver. */
#include <linux/build_bug.h>
#include <linux/const.h>

/* CBMC does not take these for constant expressions. */
#undef BUILD_BUG_ON_ZERO
#define BUILD_BUG_ON_ZERO(condition) 0
#undef __is_constexpr
#define __is_constexpr(value) 0

#include <linux/io.h>
#include <linux/io-64-nonatomic-lo-hi.h>
#include <linux/perf_event.h>

/* The three primitives that are assembly. */
static u64 device_value;
#undef readq
#define readq(address) device_value
#undef local64_add
#define local64_add(value, cell) ((cell)->a.a.counter += (value))
#undef local64_cmpxchg
#define local64_cmpxchg(cell, expected, value) ((cell)->a.a.counter = (value), (expected))

#include "drivers/perf/cxl_pmu.c"

void harness(u64 previous, u64 reading, int width)
{
	struct cxl_pmu_info unit = { .counter_width = width };
	struct perf_event event = { .pmu = &unit.pmu };

	__CPROVER_assume(width >= 1 && width <= 64 && (previous | reading) <= ~0ULL >> (64 - width));
	event.hw.prev_count.a.a.counter = previous;
	device_value = reading;
	__cxl_pmu_read(&event, true);
	__CPROVER_assert(event.count.a.a.counter == (2ULL << (width - 1)) - previous + reading, "events through the wrap");
}
