#include "review/system/parallel.hpp"

#include <llvm/Support/thread.h>
#include <tbb/global_control.h>
#include <tbb/task_arena.h>
#include <tbb/task_group.h>

#include <atomic>
#include <vector>

namespace pmu::review {

void with_threads(unsigned threads, const std::function<void()>& work) {
  const tbb::global_control limit(tbb::global_control::max_allowed_parallelism, threads);
  tbb::task_arena(static_cast<int>(threads)).execute(work);
}

unsigned thread_count() { return static_cast<unsigned>(tbb::this_task_arena::max_concurrency()); }

void for_each_index(std::size_t count, const std::function<void(std::size_t)>& work) {
  std::vector<std::exception_ptr> failures(count);
  std::atomic<std::size_t> next = 0;
  const auto take_turns = [&] {
    for (std::size_t index = 0; (index = next++) < count;) {
      try {
        work(index);
      } catch (...) {
        failures[index] = std::current_exception();
        next = count;
      }
    }
  };
  // A thread that waits here must not pick up outer work: that may need a value which this very thread is making.
  tbb::this_task_arena::isolate([&] {
    tbb::task_group helpers;
    for (std::size_t helper = 1; helper < std::min<std::size_t>(count, thread_count()); ++helper) {
      helpers.run(take_turns);
    }
    helpers.run_and_wait(take_turns);
  });
  for (const std::exception_ptr& failure : failures) {
    if (failure) std::rethrow_exception(failure);
  }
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

}  // namespace pmu::review
