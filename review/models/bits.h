/* Bitmaps and bit scans. */

#define PMUPROOF_LONG_BITS (sizeof(long) * 8)
#define PMUPROOF_WORD(map, bit) (map)[(unsigned long)(bit) / PMUPROOF_LONG_BITS]
#define PMUPROOF_MASK(bit) (1UL << (unsigned long)(bit) % PMUPROOF_LONG_BITS)

/* The atomic forms are told from the others by a note, since only they are safe against an interrupt. */
void pmuproof_hook_note_atomic(void);

#define PMUPROOF_BIT_UPDATE(name, update)                                                     \
  PMUPROOF_MODEL(_Bool, ___test_and_##name##_bit)(long bit, unsigned long *map) {             \
    unsigned long old = PMUPROOF_WORD(map, bit);                                              \
    PMUPROOF_WORD(map, bit) = old update PMUPROOF_MASK(bit);                                  \
    return (old & PMUPROOF_MASK(bit)) != 0;                                                   \
  }                                                                                           \
  PMUPROOF_MODEL(void, ___##name##_bit)(long bit, unsigned long *map) {                       \
    pmuproof_model____test_and_##name##_bit(bit, map);                                        \
  }                                                                                           \
  PMUPROOF_MODEL(_Bool, test_and_##name##_bit)(long bit, unsigned long *map) {                \
    pmuproof_hook_note_atomic();                                                              \
    return pmuproof_model____test_and_##name##_bit(bit, map);                                 \
  }                                                                                           \
  PMUPROOF_MODEL(void, name##_bit)(long bit, unsigned long *map) { pmuproof_model_test_and_##name##_bit(bit, map); }

PMUPROOF_BIT_UPDATE(set, |)
PMUPROOF_BIT_UPDATE(clear, &~)
PMUPROOF_BIT_UPDATE(change, ^)

PMUPROOF_MODEL(_Bool, _test_bit)(unsigned long bit, const unsigned long *map) {
  return (PMUPROOF_WORD(map, bit) & PMUPROOF_MASK(bit)) != 0;
}

PMUPROOF_MODEL(int, fls)(unsigned word) { return word ? 32 - __builtin_clz(word) : 0; }
PMUPROOF_MODEL(int, fls64)(pmuproof_u64 word) { return word ? 64 - __builtin_clzll(word) : 0; }
PMUPROOF_MODEL(unsigned long, __fls)(unsigned long word) { return PMUPROOF_LONG_BITS - 1 - __builtin_clzl(word); }
PMUPROOF_MODEL(unsigned long, variable__fls)(unsigned long word) { return pmuproof_model___fls(word); }
PMUPROOF_MODEL(unsigned, variable_fls)(unsigned word) { return pmuproof_model_fls(word); }
PMUPROOF_MODEL(unsigned long, variable__ffs)(unsigned long word) { return __builtin_ctzl(word); }
PMUPROOF_MODEL(unsigned long, variable_ffz)(unsigned long word) { return __builtin_ctzl(~word); }
PMUPROOF_MODEL(int, variable_ffs)(int word) { return word ? __builtin_ctz(word) + 1 : 0; }
PMUPROOF_MODEL(unsigned, __arch_hweight32)(unsigned word) { return __builtin_popcount(word); }
PMUPROOF_MODEL(unsigned long, __arch_hweight64)(pmuproof_u64 word) { return __builtin_popcountll(word); }
PMUPROOF_MODEL(unsigned, __arch_swab32)(unsigned word) { return __builtin_bswap32(word); }
PMUPROOF_MODEL(pmuproof_u64, __arch_swab64)(pmuproof_u64 word) { return __builtin_bswap64(word); }

/* A scan of up to 64 bits is exact. A longer one is an outside call. */
__attribute__((__pure__)) unsigned long pmuproof_scan_long_bitmap(const unsigned long *map, unsigned long size,
                                                                  unsigned long start, _Bool for_zero);

static unsigned long pmuproof_scan(const unsigned long *map, unsigned long size, unsigned long start, _Bool for_zero) {
  if (start >= size) return size;
  if (size > 64) {
    unsigned long found = pmuproof_scan_long_bitmap(map, size, start, for_zero);
    return found >= start && found < size ? found : size;
  }
  pmuproof_u64 word = map[0];
  if (size > PMUPROOF_LONG_BITS) word |= (pmuproof_u64)map[1] << 32;
  word = (for_zero ? ~word : word) & (~0ULL << (start & 63)) & (~0ULL >> ((64 - size) & 63));
  return word ? (unsigned long)__builtin_ctzll(word) : size;
}

#define PMUPROOF_SCANS(kind, for_zero)                                                                              \
  PMUPROOF_MODEL(unsigned long, find_next_##kind)(const unsigned long *map, unsigned long size, unsigned long at) { \
    return pmuproof_scan(map, size, at, for_zero);                                                                  \
  }                                                                                                                 \
  PMUPROOF_MODEL(unsigned long, find_first_##kind)(const unsigned long *map, unsigned long size) {                  \
    return pmuproof_scan(map, size, 0, for_zero);                                                                   \
  }

/* 32-bit Arm makes those macros for assembly under these names. */
#ifdef __arm__
#define PMUPROOF_ARM_SCANS(kind, for_zero)                                                                    \
  PMUPROOF_MODEL(unsigned long, _find_next_##kind##_le)(const unsigned long *map, unsigned long size,         \
                                                        unsigned long at) {                                   \
    return pmuproof_scan(map, size, at, for_zero);                                                            \
  }                                                                                                           \
  PMUPROOF_MODEL(unsigned long, _find_first_##kind##_le)(const unsigned long *map, unsigned long size) {      \
    return pmuproof_scan(map, size, 0, for_zero);                                                             \
  }
PMUPROOF_ARM_SCANS(bit, 0)
PMUPROOF_ARM_SCANS(zero_bit, 1)
#endif

PMUPROOF_SCANS(bit, 0)
PMUPROOF_SCANS(zero_bit, 1)
