#include "gofr/analysis/runtime/choice.hpp"

#include <tbb/task_arena.h>

#include <cmath>
#include <numeric>

namespace gofr {
namespace {

// About what a GPU takes to start: a job that the CPU finishes sooner stays on the CPU.
constexpr double device_startup_seconds = 0.5;
// What a core unpacks, give or take a factor of two.
constexpr double atoms_per_second = 1.5e8;
// A core answers a question about so many sites in a second, or lists so many images.
constexpr double sites_per_second = 1e7;
constexpr double images_per_second = 2e8;

}  // namespace

Workload with_searches(Workload workload, const Layout& layout) {
  const bool has_size = std::isfinite(workload.pairs);
  for (const std::optional<Question>& question : layout.questions) {
    if (question)
      workload.search_seconds += has_size ? workload.sites / sites_per_second : INFINITY;
  }
  if (layout.images == Images::all) workload.search_seconds += workload.pairs / images_per_second;
  if (!layout.uses_kernels()) workload.pairs = 0;
  return workload;
}

Execution resolved(Execution execution) {
  const BackendEntry& entry =
      execution.backend.empty() ? all_backends().back() : find_backend(execution.backend);
  if (execution.devices != std::vector{all_devices}) return execution;
  execution.devices.resize(entry.devices().size());
  std::iota(execution.devices.begin(), execution.devices.end(), 0);
  return execution;
}

std::future<void> warm_up(const Execution& execution) {
  if (execution.backend.empty()) return {};
  const BackendEntry& entry = find_backend(execution.backend);
  const int device = execution.devices.empty() ? default_device : execution.devices.front();
  // Other backends wait for the host's decoding anyway, and may end their runtime with an object.
  if (!entry.makes_batches() || device == host_device) return {};
  return std::async(
      std::launch::async,
      [&entry, options = BackendOptions{execution.kernel, device}] { entry.create(options); });
}

std::unique_ptr<DevicePool> start_backend(const Execution& execution, Workload workload,
                                          const Warn& warn, const BackendEntry& own) {
  const auto start = [&](const BackendEntry& entry) {
    std::vector<int> devices = execution.devices;
    if (devices.empty() && entry.offloads && workload.turn > 0) {
      devices = {static_cast<int>(workload.turn % entry.devices().size())};
    }
    return std::make_unique<DevicePool>(entry, BackendOptions{execution.kernel}, devices);
  };
  if (!execution.backend.empty()) return start(find_backend(execution.backend));
  if (std::ranges::any_of(execution.devices, [](int d) { return d >= 0; })) return start(own);

  std::unique_ptr<DevicePool> cpu = start(find_backend("simd"));
  // The backends that make batches are those that search.
  const double on_one_core = workload.packed_atoms / atoms_per_second + workload.search_seconds;
  const double spared =
      own.makes_batches() ? on_one_core / tbb::this_task_arena::max_concurrency() : 0;
  const bool worth_a_device = workload.pairs / cpu->rough_rate() + spared > device_startup_seconds;
  if (!own.offloads || !execution.devices.empty() || !worth_a_device) return cpu;
  try {
    return start(own);
  } catch (const BrokenDeviceError& error) {
    if (warn) warn(error.message() + "; counting on the CPU instead");
    return cpu;
  } catch (const NoDeviceError&) {
    return cpu;
  }
}

}  // namespace gofr
