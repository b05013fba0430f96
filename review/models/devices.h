/* Memory-mapped registers and MSRs. Other system registers are assembly, which is a device access as it stands. */

#define PMUPROOF_READ(name, type, hook) \
  PMUPROOF_MODEL(type, name)(const volatile void *address) { return pmuproof_hook_read_##hook(address); }
#define PMUPROOF_WRITE(name, type, hook) \
  PMUPROOF_MODEL(void, name)(type value, volatile void *address) { pmuproof_hook_write_##hook(address, value); }

#define PMUPROOF_MMIO(letter, bits, type)                                 \
  type pmuproof_hook_read_mmio##bits(const volatile void *address);       \
  void pmuproof_hook_write_mmio##bits(volatile void *address, type value); \
  PMUPROOF_READ(__raw_read##letter, type, mmio##bits)                     \
  PMUPROOF_WRITE(__raw_write##letter, type, mmio##bits)                   \
  PMUPROOF_ORDERED(letter, bits, type)

/* On Arm and RISC-V the ordered forms are the raw ones with a barrier, which is kept. */
#if defined(__aarch64__) || defined(__arm__) || defined(__riscv)
#define PMUPROOF_ORDERED(letter, bits, type)
#else
#define PMUPROOF_ORDERED(letter, bits, type)        \
  PMUPROOF_READ(read##letter, type, mmio##bits)     \
  PMUPROOF_WRITE(write##letter, type, mmio##bits)   \
  PMUPROOF_READ(__read##letter, type, mmio##bits)   \
  PMUPROOF_WRITE(__write##letter, type, mmio##bits) \
  PMUPROOF_READ(ioread##bits, type, mmio##bits)     \
  PMUPROOF_WRITE(iowrite##bits, type, mmio##bits)
#endif

PMUPROOF_MMIO(b, 8, unsigned char)
PMUPROOF_MMIO(w, 16, unsigned short)
PMUPROOF_MMIO(l, 32, unsigned)
PMUPROOF_MMIO(q, 64, pmuproof_u64)

pmuproof_u64 pmuproof_hook_read_msr(unsigned msr);
void pmuproof_hook_write_msr(unsigned msr, pmuproof_u64 value);
pmuproof_u64 pmuproof_hook_read_pmc(int counter);

PMUPROOF_MODEL(pmuproof_u64, __rdmsr)(unsigned msr) { return pmuproof_hook_read_msr(msr); }
PMUPROOF_MODEL(pmuproof_u64, native_read_msr)(unsigned msr) { return pmuproof_hook_read_msr(msr); }
PMUPROOF_MODEL(pmuproof_u64, paravirt_read_msr)(unsigned msr) { return pmuproof_hook_read_msr(msr); }
PMUPROOF_MODEL(pmuproof_u64, native_read_pmc)(int counter) { return pmuproof_hook_read_pmc(counter); }
PMUPROOF_MODEL(pmuproof_u64, paravirt_read_pmc)(int counter) { return pmuproof_hook_read_pmc(counter); }

#define PMUPROOF_WRITE_MSR(name)                                          \
  PMUPROOF_MODEL(void, name)(unsigned msr, unsigned low, unsigned high) { \
    pmuproof_hook_write_msr(msr, (pmuproof_u64)high << 32 | low);         \
  }
PMUPROOF_WRITE_MSR(__wrmsr)
PMUPROOF_WRITE_MSR(native_write_msr)
PMUPROOF_WRITE_MSR(paravirt_write_msr)
PMUPROOF_MODEL(void, wrmsrl)(unsigned msr, pmuproof_u64 value) { pmuproof_hook_write_msr(msr, value); }
