// How many threads a job gets, and the loop that shares work among them.
#pragma once

#include <functional>

namespace gofr {

/// Returns `wanted`, but no more than the cores that the process may use. 0 asks for all of them.
int allowed_threads(int wanted);

/// Isolation keeps this thread from taking up another stage of the pipeline while it waits.
void for_each_index(std::size_t first, std::size_t end,
                    const std::function<void(std::size_t)>& action);

}  // namespace gofr
