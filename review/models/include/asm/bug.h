/* A warning is a note and the code goes on; a BUG is a note and it stops. Neither knows its line. */
#include_next <asm/bug.h>

#if !defined(PMUPROOF_BUG_H) && !defined(__ASSEMBLY__)
#define PMUPROOF_BUG_H

#undef BUG
#define BUG() pmuproof_hook_note_bug()
#undef BUG_ON
#define BUG_ON(condition) ((condition) ? pmuproof_hook_note_bug() : (void)0)

#undef __WARN_FLAGS
#define __WARN_FLAGS(flags) pmuproof_hook_note_warning()
#undef WARN_ON
#define WARN_ON(condition) ({ (condition) ? (pmuproof_hook_note_warning(), 1) : 0; })
#undef WARN_ON_ONCE
#define WARN_ON_ONCE(condition) ({ (condition) ? (pmuproof_hook_note_warning_once(), 1) : 0; })

#endif
