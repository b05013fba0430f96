#pragma once

#include <atomic>
#include <chrono>
#include <functional>
#include <thread>

namespace pmu::model {

/// Raises an alarm once the thread that made it has computed for so long. Time spent waiting for a core does not
/// count, so a busy machine raises it no sooner than an idle one.
class Watchdog {
 public:
  /// `alarm` runs on another thread.
  Watchdog(std::chrono::milliseconds allowed, std::function<void()> alarm);

  /// Whether the alarm was raised. None is after this.
  bool stop();

 private:
  std::atomic<bool> raised_ = false;
  std::jthread watcher_;
};

}  // namespace pmu::model
