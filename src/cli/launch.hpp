// Finds the ranks among which a launcher such as mpirun or srun has started this process.
#pragma once

#include <memory>

#include "gofr/job/communicator.hpp"

namespace gofr::cli {

/// The ranks of MPI_COMM_WORLD. A build without MPI has a process alone instead.
std::unique_ptr<Communicator> start_mpi();

/// Why several processes would not share the work.
extern const char* const why_no_mpi;

}  // namespace gofr::cli
