// Adds up the results of all ranks.
#pragma once

#include "gofr/job/communicator.hpp"
#include "gofr/results/result.hpp"

namespace gofr {

/// Replaces each rank's own result, which has the same blocks as the others, with their sum.
void add_up(Communicator& ranks, Result& result);

}  // namespace gofr
