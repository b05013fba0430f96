/* On x86 the mask is a macro around assembly, which no model could replace by name. */
#include_next <linux/nospec.h>

#undef array_index_mask_nospec
#define array_index_mask_nospec pmuproof_model_array_index_mask_nospec
