// Checks a learner's kernel: its counts, where it runs, and its rate beside its model's kernels.
#include <fmt/core.h>

#include <chrono>
#include <numeric>

#include "backend.hpp"
#include "diagnosis.hpp"
#include "gofr/core/error.hpp"
#include "gofr/core/gpu_names.hpp"

namespace gofr::backends::exercise {
namespace {

constexpr int wrong_counts = 3;

struct Timing {
  Counts counts;
  double pairs_per_second = 0;
};

/// The best of three, after one that warms up.
Timing time(Backend& backend, const Batch& batch) {
  Timing timing{counts_of(backend, batch)};
  const auto pairs = static_cast<double>(std::reduce(timing.counts.begin(), timing.counts.end()));
  for (int k = 0; k < 3; ++k) {
    const auto start = std::chrono::steady_clock::now();
    counts_of(backend, batch);
    const std::chrono::duration<double> seconds = std::chrono::steady_clock::now() - start;
    timing.pairs_per_second = std::max(timing.pairs_per_second, pairs / seconds.count());
  }
  return timing;
}

void say_where(Places places) {
  const BackendEntry model = GOFR_MODEL::entry();
  if (places.gpu) {
    fmt::print("It ran on the GPU, {}{}.\n", gpu_name(0),
               places.host ? ", and partly on the CPU" : "");
  } else if (!places.host) {
    fmt::print("Where it ran is not known, since it counts no call of bin_of.\n");
  } else if (!model.offloads) {
    fmt::print("It ran on the CPU, which is where this build of {} runs.\n", model.name);
  } else {
    fmt::print("It ran on the CPU, and not on a GPU{}.\n",
               gpu_names().empty() ? "; this machine has none" : "");
  }
}

BatchBuffer timed_case(int atoms) {
  return make_case(atoms, 2000, Cell::orthorhombic(60, 60, 60));
}

void say_why_not(const NoDeviceError& error) {
  fmt::print("The model's own kernels cannot run here: {}\n", error.what());
}

int compare_rates(Backend& kernel, Places places) {
  // A GPU needs a large frame to hide the cost of a call, but few threads would take an hour over
  // it.
  int atoms = 4'000;
  if (places.gpu && time(kernel, timed_case(atoms).view()).pairs_per_second > 2e8) atoms = 50'000;
  const BatchBuffer batch = timed_case(atoms);
  fmt::print("\nG pairs in range a second, for {} atoms and half the box:\n", atoms);
  const Timing own = time(kernel, batch.view());
  const auto print = [](std::string_view name, const Timing& timing, const Backend& backend) {
    fmt::print("  {:<6}{:>10.3g}  {}\n", name, timing.pairs_per_second / 1e9, backend.device());
  };
  print("yours", own, kernel);
  try {
    for (const Kernel other : all_kernels) {
      if (other > GOFR_MODEL::entry().best_kernel) break;
      const std::unique_ptr<Backend> backend = open_model(other);
      const Timing timing = time(*backend, batch.view());
      print(kernel_name(other), timing, *backend);
      if (timing.counts == own.counts) continue;
      fmt::print(
          "But your counts are wrong on this larger frame. Look for a race, or an overflow.\n");
      return wrong_counts;
    }
  } catch (const NoDeviceError& error) {
    say_why_not(error);
  }
  return 0;
}

int check() {
  const std::unique_ptr<Backend> kernel = entry().create({});
  const std::optional<std::string> fault = find_fault(*kernel);
  fmt::print("{}\n", fault ? "The counts are wrong. " + *fault : "The counts are right.");
  // Where it ran is read from its counts, so those must be right.
  if (!fault) {
    const Places places = find_places();
    say_where(places);
    return compare_rates(*kernel, places);
  }
  try {
    open_model(Kernel::naive);
  } catch (const NoDeviceError& error) {
    say_why_not(error);
  }
  return wrong_counts;
}

}  // namespace
}  // namespace gofr::backends::exercise

int main() try {
  std::setvbuf(stdout, nullptr, _IOLBF, 0);
  return gofr::backends::exercise::check();
} catch (const std::exception& error) {
  const bool lacks_gpu = gofr::backends::GOFR_MODEL::entry().offloads && gofr::gpu_names().empty();
  // NOLINTNEXTLINE(*-vararg, *-std-print)
  std::printf("The kernel failed: %s.%s\n", error.what(),
              lacks_gpu ? " This machine has no GPU." : "");
  return gofr::backends::exercise::wrong_counts;
}
