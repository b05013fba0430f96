/* Some architectures make the exchanges macros around assembly, which no model could replace by name. */
#include_next <asm/local.h>

#ifndef PMUPROOF_LOCAL_H
#define PMUPROOF_LOCAL_H

#define PMUPROOF_LOCAL(cell) \
  (PMUPROOF_EXPECT(__builtin_types_compatible_p(__typeof__(*(cell)), local_t)), (long *)(cell))

#undef local_xchg
#define local_xchg(cell, value) pmuproof_model_local_xchg(PMUPROOF_LOCAL(cell), value)
#undef local_cmpxchg
#define local_cmpxchg(cell, expected, value) pmuproof_model_local_cmpxchg(PMUPROOF_LOCAL(cell), expected, value)

#endif
