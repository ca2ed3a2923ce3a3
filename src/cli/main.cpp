#include <unistd.h>

#include <csignal>
#include <cstdlib>
#include <iostream>
#include <optional>

#include "cli.hpp"
#include "launch.hpp"

namespace {

/// The number in the first of these environment variables that is set.
std::optional<long> launcher_says(std::initializer_list<const char*> names) {
  for (const char* name : names) {
    // NOLINTNEXTLINE(concurrency-mt-unsafe): nothing sets the environment meanwhile.
    if (const char* value = std::getenv(name)) return std::strtol(value, nullptr, 10);
  }
  return std::nullopt;
}

// Starting MPI takes a good part of a second, and fails on many login nodes. So a process that no
// launcher has given company does not try.
std::unique_ptr<gofr::Communicator> find_ranks() {
  const auto size = launcher_says({"OMPI_COMM_WORLD_SIZE", "PMI_SIZE", "SLURM_STEP_NUM_TASKS"});
  const auto rank = launcher_says({"OMPI_COMM_WORLD_RANK", "PMIX_RANK", "PMI_RANK"});
  if (launcher_says({"GOFR_NO_MPI"}) == 1 || !(size ? *size > 1 : rank.has_value())) {
    return std::make_unique<gofr::Communicator>();
  }
  const bool first = (rank ? rank : launcher_says({"SLURM_PROCID"})) == 0;
  std::unique_ptr<gofr::Communicator> ranks = gofr::cli::start_mpi();
  if (size && ranks->size() == 1 && first) {
    std::cerr << "gofr: warning: each of the " << *size << " processes does a whole job, as "
              << gofr::cli::why_no_mpi << ". If that is meant, set GOFR_NO_MPI=1\n";
  }
  return ranks;
}

}  // namespace

int main(int argc, char** argv) try {
  // Past a limit on file size, or into a closed pipe, writing should fail, not kill the program.
  for (const int number : {SIGXFSZ, SIGPIPE}) static_cast<void>(std::signal(number, SIG_IGN));
  // Each of CUDA's eight default work queues adds 15 ms to a run, and two count as fast.
  setenv("CUDA_DEVICE_MAX_CONNECTIONS", "2", 0);  // NOLINT(concurrency-mt-unsafe): no thread yet.
  return gofr::cli::run({argv + 1, argv + argc}, {std::cout, std::cerr, isatty(STDERR_FILENO) != 0},
                        *find_ranks());
} catch (const std::exception& error) {
  std::cerr << "gofr: " << error.what() << '\n';
  return gofr::cli::failure;
}
