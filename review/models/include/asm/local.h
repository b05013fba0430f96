/* Some architectures make the exchanges macros around assembly, which no model could replace by name. */
#include_next <asm/local.h>

#ifndef PMUPROOF_LOCAL_H
#define PMUPROOF_LOCAL_H

#undef local_xchg
#define local_xchg(cell, value) pmuproof_model_local_xchg((long *)(cell), value)
#undef local_cmpxchg
#define local_cmpxchg(cell, expected, value) pmuproof_model_local_cmpxchg((long *)(cell), expected, value)

#endif
