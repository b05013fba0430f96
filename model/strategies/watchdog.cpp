#include "model/strategies/watchdog.hpp"

#include <pthread.h>

#include <condition_variable>
#include <ctime>
#include <mutex>

namespace pmu::model {
namespace {

std::chrono::nanoseconds time_on(clockid_t clock) {
  timespec time{};
  clock_gettime(clock, &time);
  return std::chrono::seconds(time.tv_sec) + std::chrono::nanoseconds(time.tv_nsec);
}

}  // namespace

Watchdog::Watchdog(std::chrono::milliseconds allowed, std::function<void()> alarm) {
  clockid_t clock{};
  pthread_getcpuclockid(pthread_self(), &clock);
  const std::chrono::nanoseconds deadline = time_on(clock) + allowed;
  watcher_ = std::jthread([this, clock, deadline, alarm = std::move(alarm)](const std::stop_token& stopped) {
    std::mutex mutex;
    std::unique_lock lock(mutex);
    std::condition_variable_any sleep;
    while (time_on(clock) < deadline) {
      sleep.wait_for(lock, stopped, deadline - time_on(clock), [] { return false; });
      if (stopped.stop_requested()) return;
    }
    raised_ = true;
    alarm();
  });
}

bool Watchdog::stop() {
  watcher_ = {};
  return raised_;
}

}  // namespace pmu::model
