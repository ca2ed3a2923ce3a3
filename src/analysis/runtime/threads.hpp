// How many threads a job gets, and the loop that shares work among them.
#pragma once

#include <tbb/info.h>
#include <tbb/parallel_for.h>
#include <tbb/task_arena.h>

namespace gofr {

/// Returns `wanted`, but no more than the cores that the process may use. 0 asks for all of them.
inline int allowed_threads(int wanted) {
  const int cores = tbb::info::default_concurrency();
  return wanted > 0 ? std::min(wanted, cores) : cores;
}

/// Isolation keeps this thread from taking up another stage of the pipeline while it waits.
template <class Action>
void for_each_index(std::size_t first, std::size_t end, const Action& action) {
  tbb::this_task_arena::isolate([&] { tbb::parallel_for(first, end, action); });
}

}  // namespace gofr
