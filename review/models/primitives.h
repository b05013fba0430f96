/*
 * What the kernel's primitives do, in plain C. pmuproof_model_NAME runs in place of NAME, if their types agree.
 * This is read before any kernel header, so it uses the language's own types.
 */
#ifndef PMUPROOF_PRIMITIVES_H
#define PMUPROOF_PRIMITIVES_H
#ifndef __ASSEMBLER__

#define PMUPROOF_MODEL(type, name) static __attribute__((__used__)) type pmuproof_model_##name

/* For an operand that a model takes and the kernel's own macro may not. The back end then asks Kbuild's compile. */
__attribute__((__error__("an operand that the model was not made for"))) void pmuproof_unusual_operand(void);
#define PMUPROOF_EXPECT(condition) __builtin_choose_expr(condition, (void)0, pmuproof_unusual_operand())

typedef unsigned long long pmuproof_u64;

#include "atomics.h"
#include "bits.h"
#include "devices.h"

void pmuproof_hook_note_warning(void);
void pmuproof_hook_note_warning_once(void);
__attribute__((__noreturn__)) void pmuproof_hook_note_bug(void);
__attribute__((__const__)) unsigned long pmuproof_this_cpu_offset(void);
__attribute__((__const__)) void *pmuproof_current_task(void);
__attribute__((__const__)) _Bool pmuproof_cpu_has(unsigned long feature);

PMUPROOF_MODEL(void *, get_current)(void) { return pmuproof_current_task(); }
PMUPROOF_MODEL(_Bool, _static_cpu_has)(unsigned short feature) { return pmuproof_cpu_has(feature); }
PMUPROOF_MODEL(_Bool, alternative_has_cap_likely)(unsigned long feature) { return pmuproof_cpu_has(feature); }
PMUPROOF_MODEL(_Bool, alternative_has_cap_unlikely)(unsigned long feature) { return pmuproof_cpu_has(feature); }
PMUPROOF_MODEL(unsigned long, array_index_mask_nospec)(unsigned long index, unsigned long size) {
  return index < size ? ~0UL : 0;
}

void pmuproof_kfree(const void *block);
PMUPROOF_MODEL(void, kfree)(const void *block) {
  if (block) pmuproof_kfree(block);
}

/* 0, unless the fault is a constant that is true. */
#define PMUPROOF_REFUSE(fault, why) \
	(0 * (int)sizeof(struct { _Static_assert(!(__builtin_constant_p(fault) ? (fault) : 0), why); }))

#define PMUPROOF_DO_DIV(dividend, divisor)             \
  ({                                                   \
    unsigned pmuproof_divisor = (divisor);             \
    pmuproof_u64 pmuproof_dividend = (dividend);       \
    (dividend) = pmuproof_dividend / pmuproof_divisor; \
    (unsigned)(pmuproof_dividend % pmuproof_divisor);  \
  })
PMUPROOF_MODEL(pmuproof_u64, div64_u64)(pmuproof_u64 dividend, pmuproof_u64 divisor) { return dividend / divisor; }
PMUPROOF_MODEL(long long, div64_s64)(long long dividend, long long divisor) { return dividend / divisor; }
PMUPROOF_MODEL(pmuproof_u64, div_u64_rem)(pmuproof_u64 dividend, unsigned divisor, unsigned *remainder) {
  *remainder = (unsigned)(dividend % divisor);
  return dividend / divisor;
}
PMUPROOF_MODEL(long long, div_s64_rem)(long long dividend, int divisor, int *remainder) {
  *remainder = (int)(dividend % divisor);
  return dividend / divisor;
}
PMUPROOF_MODEL(pmuproof_u64, div64_u64_rem)(pmuproof_u64 dividend, pmuproof_u64 divisor, pmuproof_u64 *remainder) {
  *remainder = dividend % divisor;
  return dividend / divisor;
}
PMUPROOF_MODEL(pmuproof_u64, mul_u32_u32)(unsigned a, unsigned b) { return (pmuproof_u64)a * b; }

#endif
#endif
