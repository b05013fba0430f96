/* On 32-bit machines this division is assembly. */
#include_next <asm/div64.h>

#undef do_div
#define do_div(dividend, divisor)                                \
  ({                                                             \
    unsigned pmuproof_divisor = (divisor);                       \
    unsigned pmuproof_remainder = (dividend) % pmuproof_divisor; \
    (dividend) /= pmuproof_divisor;                              \
    pmuproof_remainder;                                          \
  })
