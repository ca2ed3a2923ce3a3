#include "gofr/threads/threads.hpp"

#include <tbb/info.h>
#include <tbb/parallel_for.h>
#include <tbb/task_arena.h>

namespace gofr {

int allowed_threads(int wanted) {
  const int cores = tbb::info::default_concurrency();
  return wanted > 0 ? std::min(wanted, cores) : cores;
}

void for_each_index(std::size_t first, std::size_t end,
                    const std::function<void(std::size_t)>& action) {
  tbb::this_task_arena::isolate([&] { tbb::parallel_for(first, end, action); });
}

}  // namespace gofr
