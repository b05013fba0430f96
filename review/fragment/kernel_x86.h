/* What only x86 has, by the rules of kernel.h. */

u64 native_read_msr(u32 msr);
u64 native_read_pmc(int counter);
void wrmsrl(u32 msr, u64 value);
#define rdmsrl(msr, value) ((value) = native_read_msr(msr))
#define rdmsr(msr, low, high) ({ u64 __both = native_read_msr(msr); (low) = (u32)__both; (high) = __both >> 32; })
#define rdpmcl(counter, value) ((value) = native_read_pmc(counter))
#define rdmsrq rdmsrl
#define wrmsrq wrmsrl
