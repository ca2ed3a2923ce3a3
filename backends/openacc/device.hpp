// An OpenACC device, its memory, and the two kernels.
#pragma once

#include <openacc.h>

#include "gofr/core/error.hpp"
#include "gofr/tiling/workspace.hpp"

namespace gofr::backends::openacc {

struct Device : tiling::BasicDevice {
  int number;

  /// The current device belongs to a thread, and any thread may call a backend.
  void select() const {
    acc_set_device_num(number, is_host ? acc_device_host : acc_device_not_host);
  }

  [[nodiscard]] auto enter() const {
    select();
    return BasicDevice::enter();
  }

  static void* allocate(std::size_t bytes, const char* label) {
    if (void* data = acc_malloc(bytes)) return data;
    throw Error(std::string("the OpenACC device has no room for ") + label);
  }

  void release(void* data) const {
    select();
    acc_free(data);
  }

  static void copy_in(void* to, const void* from, std::size_t bytes) {
    acc_memcpy_to_device(to, const_cast<void*>(from), bytes);
  }

  static void copy_out(void* to, void* from, std::size_t bytes) {
    acc_memcpy_from_device(to, from, bytes);
  }
};

std::unique_ptr<Backend> make_naive(const Device& device);
std::unique_ptr<Backend> make_tuned(const Device& device);
std::unique_ptr<Backend> make_tuned_for_host(const Device& device);

/// Adds the pairs of the prepared tasks to `totals`.
void sweep_in_gangs(const Device& device, const tiling::Tables& tables, std::uint64_t* totals);

}  // namespace gofr::backends::openacc
