// Finds the team that a launcher such as mpirun or srun has started this process in.
#pragma once

#include <memory>

#include "gofr/analysis/team.hpp"

namespace gofr::cli {

/// The ranks of MPI_COMM_WORLD. A build without MPI has a process alone instead.
std::unique_ptr<Team> start_mpi();

/// Why several processes would not share the work.
extern const char* const why_no_mpi;

}  // namespace gofr::cli
