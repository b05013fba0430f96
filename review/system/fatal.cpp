#include "review/system/fatal.hpp"

#include <llvm/Support/ErrorHandling.h>

namespace pmu::review {

void on_fatal_error(void (*stop)(const char* reason)) {
  static void (*chosen)(const char*) = nullptr;
  chosen = stop;
  llvm::install_fatal_error_handler([](void*, const char* reason, bool) { chosen(reason); });
  llvm::install_bad_alloc_error_handler([](void*, const char*, bool) { chosen("out of memory"); });
}

}  // namespace pmu::review
