// An OpenMP device, its memory, and the three kernels.
#pragma once

#include <omp.h>

#include "gofr/core/error.hpp"
#include "gofr/tiling/workspace.hpp"

namespace gofr::backends::openmp {

struct Device : tiling::BasicDevice {
  /// The `device` clause takes this number. The host has one too.
  int number;

  /// A GPU takes a team for each piece of work, and the host one for each core.
  [[nodiscard]] int teams(std::int64_t pieces) const {
    return static_cast<int>(clamped<std::int64_t>(pieces, 1, is_host ? threads : 1 << 24));
  }

  /// Returns the threads of a team in the loops of the sort.
  [[nodiscard]] int team_size() const { return is_host ? threads : 128; }

  [[nodiscard]] void* allocate(std::size_t bytes, const char* label) const {
    if (void* data = omp_target_alloc(bytes, number)) return data;
    throw Error(std::string("the OpenMP device has no room for ") + label);
  }

  void release(void* data) const { omp_target_free(data, number); }

  void copy_in(void* to, const void* from, std::size_t bytes) const;
  void copy_out(void* to, const void* from, std::size_t bytes) const;
};

std::unique_ptr<Backend> make_naive(const Device& device);
std::unique_ptr<Backend> make_tiled(const Device& device);
std::unique_ptr<Backend> make_tuned(const Device& device);
std::unique_ptr<Backend> make_tuned_for_host(const Device& device);

}  // namespace gofr::backends::openmp
