/*
 * Atomic operations, on one CPU. Only an exchange that may be retried meets an interrupt.
 * The executor tells an atomic store by its model's name: atomic* or local*, but not *_set or *_try_cmpxchg.
 */

int pmuproof_hook_interference_32(void);
long long pmuproof_hook_interference_64(void);

#define PMUPROOF_UPDATE(prefix, type, name, operator)                                                      \
  PMUPROOF_MODEL(void, prefix##_##name)(type value, type *cell) { *cell operator##= value; }               \
  PMUPROOF_MODEL(type, prefix##_fetch_##name)(type value, type *cell) {                                    \
    type old = *cell;                                                                                      \
    *cell operator##= value;                                                                               \
    return old;                                                                                            \
  }

#define PMUPROOF_ATOMICS(prefix, type, bits)                                                               \
  PMUPROOF_UPDATE(prefix, type, add, +)                                                                    \
  PMUPROOF_UPDATE(prefix, type, sub, -)                                                                    \
  PMUPROOF_MODEL(type, prefix##_read)(const type *cell) { return *cell; }                                  \
  PMUPROOF_MODEL(void, prefix##_set)(type *cell, type value) { *cell = value; }                            \
  PMUPROOF_MODEL(void, prefix##_inc)(type *cell) { ++*cell; }                                              \
  PMUPROOF_MODEL(void, prefix##_dec)(type *cell) { --*cell; }                                              \
  PMUPROOF_MODEL(type, prefix##_add_return)(type value, type *cell) { return *cell += value; }             \
  PMUPROOF_MODEL(type, prefix##_sub_return)(type value, type *cell) { return *cell -= value; }             \
  PMUPROOF_MODEL(type, prefix##_inc_return)(type *cell) { return ++*cell; }                                \
  PMUPROOF_MODEL(type, prefix##_dec_return)(type *cell) { return --*cell; }                                \
  PMUPROOF_MODEL(type, prefix##_fetch_inc)(type *cell) { return (*cell)++; }                               \
  PMUPROOF_MODEL(type, prefix##_fetch_dec)(type *cell) { return (*cell)--; }                               \
  PMUPROOF_MODEL(_Bool, prefix##_inc_and_test)(type *cell) { return ++*cell == 0; }                        \
  PMUPROOF_MODEL(_Bool, prefix##_sub_and_test)(type value, type *cell) { return (*cell -= value) == 0; }   \
  PMUPROOF_MODEL(_Bool, prefix##_dec_and_test)(type *cell) { return --*cell == 0; }                        \
  PMUPROOF_MODEL(_Bool, prefix##_add_negative)(type value, type *cell) { return (*cell += value) < 0; }    \
  PMUPROOF_MODEL(type, prefix##_xchg)(type *cell, type value) {                                            \
    type old = *cell;                                                                                      \
    *cell = value;                                                                                         \
    return old;                                                                                            \
  }                                                                                                        \
  PMUPROOF_MODEL(type, prefix##_cmpxchg)(type *cell, type expected, type value) {                          \
    type old = *cell + (type)pmuproof_hook_interference_##bits();                                          \
    *cell = old == expected ? value : old;                                                                 \
    return old;                                                                                            \
  }                                                                                                        \
  PMUPROOF_MODEL(_Bool, prefix##_try_cmpxchg)(type *cell, type *expected, type value) {                    \
    type wanted = *expected;                                                                               \
    *expected = pmuproof_model_##prefix##_cmpxchg(cell, wanted, value);                                    \
    return *expected == wanted;                                                                            \
  }

PMUPROOF_ATOMICS(atomic, int, 32)
PMUPROOF_ATOMICS(atomic64, long long, 64)
PMUPROOF_ATOMICS(local, long, 64)

/* For per-CPU variables, which have any size. */
#define PMUPROOF_SIZED_ADD(bytes, type) \
  PMUPROOF_MODEL(void, local_add_##bytes)(type value, void *cell) { *(type *)cell += value; }
PMUPROOF_SIZED_ADD(1, unsigned char)
PMUPROOF_SIZED_ADD(2, unsigned short)
PMUPROOF_SIZED_ADD(4, unsigned)
PMUPROOF_SIZED_ADD(8, pmuproof_u64)

/* Where long has 64 bits, the kernel builds these on the same instructions. */
#define PMUPROOF_LONG(name, type, parameters, arguments) \
  PMUPROOF_MODEL(type, atomic_long_##name) parameters { return pmuproof_model_local_##name arguments; }
PMUPROOF_LONG(read, long, (const long *cell), (cell))
PMUPROOF_LONG(set, void, (long *cell, long value), (cell, value))
PMUPROOF_LONG(add, void, (long value, long *cell), (value, cell))
PMUPROOF_LONG(sub, void, (long value, long *cell), (value, cell))
PMUPROOF_LONG(inc, void, (long *cell), (cell))
PMUPROOF_LONG(dec, void, (long *cell), (cell))
PMUPROOF_LONG(add_return, long, (long value, long *cell), (value, cell))
PMUPROOF_LONG(xchg, long, (long *cell, long value), (cell, value))
PMUPROOF_LONG(cmpxchg, long, (long *cell, long expected, long value), (cell, expected, value))
PMUPROOF_LONG(try_cmpxchg, _Bool, (long *cell, long *expected, long value), (cell, expected, value))

#define PMUPROOF_LOCAL64(name, type, parameters, arguments) \
  PMUPROOF_MODEL(type, local64_##name) parameters { return pmuproof_model_atomic64_##name arguments; }
PMUPROOF_LOCAL64(read, long long, (const long long *cell), (cell))
PMUPROOF_LOCAL64(set, void, (long long *cell, long long value), (cell, value))
PMUPROOF_LOCAL64(add, void, (long long value, long long *cell), (value, cell))
PMUPROOF_LOCAL64(sub, void, (long long value, long long *cell), (value, cell))
PMUPROOF_LOCAL64(xchg, long long, (long long *cell, long long value), (cell, value))
PMUPROOF_LOCAL64(cmpxchg, long long, (long long *cell, long long old, long long value), (cell, old, value))
PMUPROOF_LOCAL64(try_cmpxchg, _Bool, (long long *cell, long long *old, long long value), (cell, old, value))
