/* These markers do nothing when run, and carry a number that any edit above them would change. */
#include_next <linux/instrumentation.h>

#undef instrumentation_begin
#define instrumentation_begin() ((void)0)
#undef instrumentation_end
#define instrumentation_end() ((void)0)
