#pragma once

#include <cstddef>
#include <functional>

namespace pmu::model {

/// Runs the tasks from 0 to `count` - 1 on that many threads, or for 0 on all cores.
void in_parallel(std::size_t count, unsigned jobs, const std::function<void(std::size_t)>& task);

}  // namespace pmu::model
