// Checks a learner's kernel: its counts, where it runs, and its rate beside its model's kernels.
// With --past or --within, it only tries the histogram's bounds, and answers by its exit code.
#include <fmt/core.h>

#include <chrono>
#include <numeric>

#include "backend.hpp"
#include "diagnosis.hpp"
#include "gofr/core/error.hpp"
#include "gofr/core/gpu_names.hpp"
#include "gofr/harness/registry.hpp"
#include "threads.hpp"

namespace gofr::backends::exercise {
namespace {

constexpr int wrong_counts = 3;

// One thread of a GPU counts a few million pairs a second, and one warp some thirty times as many.
constexpr double lone_gpu_thread = 1e7;

struct Timing {
  Counts counts;
  double pairs_per_second = 0;
};

/// Takes the best of three runs, or of fewer slow ones, after one that warms up.
Timing time(Backend& backend, const Batch& batch) {
  Timing timing{counts_of(backend, batch)};
  const auto pairs = static_cast<double>(std::reduce(timing.counts.begin(), timing.counts.end()));
  for (int k = 0; k < 3; ++k) {
    const auto start = std::chrono::steady_clock::now();
    counts_of(backend, batch);
    const std::chrono::duration<double> seconds = std::chrono::steady_clock::now() - start;
    timing.pairs_per_second = std::max(timing.pairs_per_second, pairs / seconds.count());
    if (seconds.count() > 0.2) break;
  }
  return timing;
}

void say_where(Places places, const Backend& kernel) {
  const BackendEntry model = GOFR_MODEL::entry();
  if (places.gpu) {
    fmt::print("It ran on the GPU, {}{}.\n", kernel.device(),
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

/// A GPU needs a large frame to hide the cost of a call, but few threads would take an hour over
/// it.
int atoms_to_time(Backend& kernel, Places places) {
  if (!places.gpu) return 4'000;
  const auto rate = [&](int atoms) {
    return time(kernel, timed_case(atoms).view()).pairs_per_second;
  };
  if (rate(1'000) < lone_gpu_thread) return 1'000;
  return rate(4'000) < 2e8 ? 4'000 : 50'000;
}

void say_threads(Places places, const Timing& timing, int busy) {
  if (places.gpu) {
    if (timing.pairs_per_second >= lone_gpu_thread) return;
    fmt::print("At its rate, only one thread of the GPU did the work, or very few.\n");
  } else if (busy == 1) {
    fmt::print("Only one thread did the work, so a race could not show.\n");
  } else if (busy > 1) {
    fmt::print("{} threads shared the work.\n", busy);
  }
}

int compare_rates(Backend& kernel, Places places) {
  const int atoms = atoms_to_time(kernel, places);
  const BatchBuffer batch = timed_case(atoms);
  const ThreadTimes before = thread_times();
  const Timing own = time(kernel, batch.view());
  say_threads(places, own, busy_threads(before, thread_times()));

  fmt::print("\nG pairs in range a second, for {} atoms and half the box:\n", atoms);
  const auto print = [](std::string_view name, const Timing& timing, const Backend& backend) {
    fmt::print("  {:<6}{:>10.3g}  {}\n", name, timing.pairs_per_second / 1e9, backend.device());
  };
  print("yours", own, kernel);
  // The serial loop's rate does not depend on the frame's size, so a small one serves.
  const std::unique_ptr<Backend> serial = find_backend("serial").create({Kernel::naive});
  print("serial", time(*serial, timed_case(2'000).view()), *serial);
  try {
    for (const Kernel other : kernels_of(GOFR_MODEL::entry())) {
      const std::unique_ptr<Backend> backend = open_model(other);
      const Timing timing = time(*backend, batch.view());
      print(kernel_name(other), timing, *backend);
      if (timing.counts == own.counts) continue;
      fmt::print(
          "But your counts are wrong on this larger frame. Look for a race, or an overflow.\n");
      return wrong_counts;
    }
  } catch (const NoDeviceError&) {
    return 0;  // The reason has been printed.
  }
  return 0;
}

/// Gives every pair one bin, within the histogram or past it. A kernel that uses a bin just past it
/// spoils the mark that the C library keeps there, and with one far past it, it crashes on any
/// device.
int check_bounds(bool past) {
  const std::unique_ptr<Backend> started = entry().create({});
  const auto total = [](int bin) {
    const std::vector<std::uint64_t> counts = probe(bin);
    return std::reduce(counts.begin(), counts.end());
  };
  const bool right = past ? total(probed_bins) == 0 && total(1'000'000'007) == 0
                          : total(1) == probed_atoms * (probed_atoms - 1) / 2;
  return right ? 0 : wrong_counts;
}

int check() {
  // This comes first, since a kernel that finds no GPU may end the program.
  try {
    open_model(Kernel::naive);
  } catch (const NoDeviceError& error) {
    fmt::print("The model's kernels cannot run here: {}.\n",
               gpu_names().empty() ? "this machine has no GPU" : error.what());
  }
  const std::unique_ptr<Backend> kernel = entry().create({});
  const std::optional<std::string> fault = find_fault(*kernel);
  fmt::print("{}\n", fault ? "The counts are wrong. " + *fault : "The counts are right.");
  // Where it ran is read from its counts, so those must be right.
  if (fault) return wrong_counts;
  const Places places = find_places();
  say_where(places, *kernel);
  return compare_rates(*kernel, places);
}

}  // namespace
}  // namespace gofr::backends::exercise

int main(int argc, char** argv) try {
  std::setvbuf(stdout, nullptr, _IOLBF, 0);
  const std::string_view task = argc > 1 ? argv[1] : "";
  if (task == "--past" || task == "--within")
    return gofr::backends::exercise::check_bounds(task == "--past");
  return gofr::backends::exercise::check();
} catch (const std::exception& error) {
  const bool lacks_gpu = gofr::backends::GOFR_MODEL::entry().offloads && gofr::gpu_names().empty();
  // NOLINTNEXTLINE(*-vararg, *-std-print)
  std::printf("The kernel failed: %s.%s\n", error.what(),
              lacks_gpu ? " This machine has no GPU." : "");
  return gofr::backends::exercise::wrong_counts;
}
