#pragma once

namespace pmu::review {

/// LLVM cannot throw. Where it has no memory or cannot start a thread, it calls `stop`, which must not return.
void on_fatal_error(void (*stop)(const char* reason));

}  // namespace pmu::review
