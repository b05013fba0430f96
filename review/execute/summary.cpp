#include "review/execute/summary.hpp"

#include <llvm/Support/thread.h>

#include <exception>

namespace pmu::review::inline symbolic {

Term Summary::trapped(Trap::Kind kind) const {
  Term any = model::truth(false);
  for (const Trap& trap : traps) {
    if (trap.kind == kind) any = any | (trap.guard & trap.fails);
  }
  return any;
}

Term Summary::trapped() const {
  Term any = model::truth(false);
  for (const Trap& trap : traps) any = any | (trap.guard & trap.fails);
  return any;
}

void with_deep_stack(const std::function<void()>& work) {
  constexpr unsigned stack_size = 512U << 20U;
  std::exception_ptr failure;
  llvm::thread(std::optional(stack_size), [&] {
    try {
      work();
    } catch (...) {
      failure = std::current_exception();
    }
  }).join();
  if (failure) std::rethrow_exception(failure);
}

}  // namespace pmu::review::inline symbolic
