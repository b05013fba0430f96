/* On 32-bit machines this division is assembly. */
#include_next <asm/div64.h>

#undef do_div
#define do_div PMUPROOF_DO_DIV
