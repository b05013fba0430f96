#include "model/parallel.hpp"

#include <oneapi/tbb/info.h>
#include <oneapi/tbb/parallel_for.h>
#include <oneapi/tbb/task_arena.h>

#include <algorithm>

namespace pmu::model {

void in_parallel(std::size_t count, unsigned jobs, const std::function<void(std::size_t)>& task) {
  if (count < 2 || jobs == 1) {
    for (std::size_t index = 0; index < count; ++index) task(index);
    return;
  }
  const auto cores = static_cast<unsigned>(tbb::info::default_concurrency());
  tbb::task_arena arena(static_cast<int>(jobs == 0 ? cores : std::min(jobs, cores)));
  arena.execute([&] { tbb::parallel_for(std::size_t{0}, count, task, tbb::simple_partitioner()); });
}

}  // namespace pmu::model
