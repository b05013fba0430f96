/* Per-CPU data as plain memory, at an unknown offset that stays the same throughout a function. */
#include_next <linux/percpu-defs.h>

#if !defined(PMUPROOF_PERCPU_H) && !defined(__ASSEMBLY__) && defined(CONFIG_SMP)
#define PMUPROOF_PERCPU_H

#undef raw_cpu_ptr
#define raw_cpu_ptr(pointer) ((__typeof__(*(pointer)) *)((unsigned long)(pointer) + pmuproof_this_cpu_offset()))
#undef this_cpu_ptr
#define this_cpu_ptr(pointer) raw_cpu_ptr(pointer)

#define PMUPROOF_IS_POINTER(value) (__builtin_classify_type(value) == __builtin_classify_type((void *)0))
#define PMUPROOF_SCALAR(variable) \
  (PMUPROOF_EXPECT(__builtin_classify_type(variable) <= __builtin_classify_type((void *)0)), raw_cpu_ptr(&(variable)))

#undef raw_cpu_read
#define raw_cpu_read(variable) ({ *PMUPROOF_SCALAR(variable); })
#undef this_cpu_read
#define this_cpu_read(variable) raw_cpu_read(variable)

#define PMUPROOF_PER_CPU(variable, assign, value)                                 \
  ({                                                                              \
    PMUPROOF_EXPECT(PMUPROOF_IS_POINTER(variable) || !PMUPROOF_IS_POINTER(value)); \
    *PMUPROOF_SCALAR(variable) assign(__typeof__(variable))(value);               \
  })
#undef raw_cpu_write
#define raw_cpu_write(variable, value) (void)PMUPROOF_PER_CPU(variable, =, value)
#undef this_cpu_write
#define this_cpu_write(variable, value) raw_cpu_write(variable, value)
#undef raw_cpu_add
#define raw_cpu_add(variable, value) (void)PMUPROOF_PER_CPU(variable, +=, value)
#undef this_cpu_add
#define PMUPROOF_ADD_IF(variable, bytes, otherwise) \
  __builtin_choose_expr(sizeof(variable) == bytes, pmuproof_model_local_add_##bytes, otherwise)
#define this_cpu_add(variable, value)                                                                        \
  PMUPROOF_ADD_IF(variable, 1, PMUPROOF_ADD_IF(variable, 2, PMUPROOF_ADD_IF(variable, 4, pmuproof_model_local_add_8))) \
  ((__typeof__(variable))(value), raw_cpu_ptr(&(variable)))
#undef raw_cpu_and
#define raw_cpu_and(variable, value) (void)PMUPROOF_PER_CPU(variable, &=, value)
#undef raw_cpu_or
#define raw_cpu_or(variable, value) (void)PMUPROOF_PER_CPU(variable, |=, value)
#undef raw_cpu_add_return
#define raw_cpu_add_return(variable, value) PMUPROOF_PER_CPU(variable, +=, value)
#undef this_cpu_add_return
#define this_cpu_add_return(variable, value) ({ this_cpu_add(variable, value); raw_cpu_read(variable); })

#endif
