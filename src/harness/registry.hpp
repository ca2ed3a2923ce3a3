// The backends that this build holds.
#pragma once

#include <span>
#include <string_view>

#include "gofr/core/backend.hpp"
#include "gofr/core/message.hpp"

namespace gofr {

/// `serial` comes first, and the one that the build was configured for last.
std::span<const BackendEntry> all_backends();

/// This is what a backend's CMakeLists.txt says of it.
struct Declaration {
  std::vector<Kernel> kernels{all_kernels.begin(), all_kernels.end()};
  /// It is true if the backend must count a small sample correctly before it is trusted with any
  /// work.
  bool self_test = false;
};

/// A backend that is not part of the build gets the defaults.
Declaration declaration_of(std::string_view backend);

/// Returns the kernels that a backend has, from the simplest to the best.
std::vector<Kernel> kernels_of(const BackendEntry& entry);

/// Returns the best of a backend's kernels that is no better than `wanted`, or else its simplest.
Kernel kernel_for(std::vector<Kernel> kernels, Kernel wanted);

/// Lists each backend with its devices and kernels, for people and for scripts/compare.
Message describe_backends();

/// Lets `find_backend` find a backend that is not part of the build. Not safe during a run.
void add_backend(const BackendEntry& entry);

/// Throws UsageError, listing what there is, if this build has no such backend.
const BackendEntry& find_backend(std::string_view name);

}  // namespace gofr
