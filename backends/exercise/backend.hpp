// The exercise as a backend, and the backend of its model.
#pragma once

#include "gofr/core/backend.hpp"

namespace gofr::backends::GOFR_MODEL {
BackendEntry entry();
}

namespace gofr::backends::exercise {

BackendEntry entry();

/// Starts the model's backend on its GPU if there is one, and else on the CPU. Throws NoDeviceError
/// if it has neither, or if the GPU cannot be used.
std::unique_ptr<Backend> open_model(Kernel kernel);

inline constexpr int probed_atoms = 100;
inline constexpr int probed_bins = 64;

/// Runs the learner's kernel with a `bin_of` that gives every pair this bin, and returns the
/// counts. For bin 0, it gives 0 on the host and 1 on a device.
std::vector<std::uint64_t> probe(int bin);

/// Where the learner's kernel calls `bin_of`.
struct Places {
  bool host;
  bool gpu;
};

Places find_places();

}  // namespace gofr::backends::exercise
