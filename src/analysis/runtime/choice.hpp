// Chooses the backend and the devices that count a job.
#pragma once

#include <future>

#include "gofr/analysis/binding/layout.hpp"
#include "gofr/analysis/spec/execution.hpp"
#include "gofr/harness/device_pool.hpp"
#include "gofr/harness/registry.hpp"

namespace gofr {

/// What is known of the work of one process, before it begins.
struct Workload {
  /// A guess of the pairs in range, over all frames.
  double pairs = std::numeric_limits<double>::infinity();
  /// With no device named, it takes the one of this number, going round those that there are.
  std::size_t turn = 0;
  /// The atoms of all the packed frames, which some devices decode themselves.
  double packed_atoms = 0;
  /// The sites of all frames.
  double sites = 0;
  /// One core would take so long over the searches that some devices answer themselves.
  double search_seconds = 0;
};

/// Moves the work that no pair kernel does into `search_seconds`.
Workload with_searches(Workload workload, const Layout& layout);

/// With `all_devices` replaced by their numbers. Throws UsageError for an unknown backend.
Execution resolved(Execution execution);

/// Starts the device that `execution` names, if any, so that it is ready when the files are. A
/// failure is left for `start_backend` to meet again.
[[nodiscard]] std::future<void> warm_up(const Execution& execution);

/// `execution` must be resolved. `own` is tried where it names no backend.
/// Throws NoDeviceError if a backend that is named has no device.
std::unique_ptr<DevicePool> start_backend(const Execution& execution, Workload workload,
                                          const Warn& warn,
                                          const BackendEntry& own = all_backends().back());

}  // namespace gofr
