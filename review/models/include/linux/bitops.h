/* The bit operations that are not atomic choose between forms that are assembly on some machines. All mean this. */
#include_next <linux/bitops.h>

#ifndef PMUPROOF_BITOPS_H
#define PMUPROOF_BITOPS_H

#undef bitop
#define bitop(name, bit, map)                                                           \
  (__builtin_constant_p(bit) && __builtin_constant_p(*(const unsigned long *)(map))     \
       ? const##name(bit, map)                                                          \
       : pmuproof_model_##name(bit, (unsigned long *)(map)))
#define pmuproof_model__test_bit_acquire(bit, map) _test_bit_acquire(bit, map)

#endif
