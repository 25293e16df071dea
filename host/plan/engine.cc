#include "host/plan/engine.h"

#include <tbb/parallel_for.h>
#include <tbb/task_arena.h>

namespace berth::plan {

void run_on_threads(std::size_t most, const std::function<void()>& work) {
  const auto workers = std::min<std::size_t>(tbb::this_task_arena::max_concurrency(), most);
  if (workers <= 1) return work();
  tbb::parallel_for(std::size_t{0}, workers, [&](std::size_t /*worker*/) { tbb::task_arena(1).execute(work); });
}

}  // namespace berth::plan
