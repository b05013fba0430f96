// Sharing work, and its results, between threads.
#pragma once

#include <cstddef>
#include <functional>
#include <future>
#include <map>
#include <mutex>
#include <optional>
#include <utility>

namespace pmu::review {

/// Runs `work` with this many threads for the calls of `for_each_index` inside it.
void with_threads(unsigned threads, const std::function<void()>& work);
unsigned thread_count();

/// Starts the indices below `count` in order, on the threads that are free. Throws what the lowest failure threw.
void for_each_index(std::size_t count, const std::function<void(std::size_t)>& work);

/// For work that recurses as deep as its input is nested.
void with_deep_stack(const std::function<void()>& work);

/// Values that are each made once, by the first thread to ask. Others wait for it, and share its exception too.
template <class Key, class Value>
class OnceEach {
 public:
  template <class Make>
  const Value& get(const Key& key, const Make& make) {
    std::unique_lock lock(mutex_);
    const auto [entry, is_new] = values_.try_emplace(key);
    std::optional<std::packaged_task<Value()>> task;
    if (is_new) entry->second = task.emplace(std::cref(make)).get_future();
    lock.unlock();
    if (task) (*task)();
    return entry->second.get();
  }

 private:
  std::mutex mutex_;
  std::map<Key, std::shared_future<Value>> values_;
};

}  // namespace pmu::review
