/* On x86 this is assembly with more results than a term can hold. */
#include_next <asm/uaccess.h>

#if !defined(PMUPROOF_UACCESS_H) && !defined(__ASSEMBLY__)
#define PMUPROOF_UACCESS_H

int pmuproof_get_user(pmuproof_u64 *value, const void *address, unsigned long size);

#undef get_user
#define get_user(variable, address)                                                       \
  ({                                                                                      \
    pmuproof_u64 pmuproof_value;                                                          \
    int pmuproof_error = pmuproof_get_user(&pmuproof_value, address, sizeof(*(address))); \
    (variable) = (__typeof__(*(address)))(pmuproof_error ? 0 : pmuproof_value);           \
    pmuproof_error;                                                                       \
  })

#endif
