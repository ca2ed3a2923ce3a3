// An OpenACC device, its memory, and the three kernels.
#pragma once

#include <openacc.h>

#include "gofr/core/error.hpp"
#include "gofr/tiling/scan.hpp"
#include "gofr/tiling/workspace.hpp"

namespace gofr::backends::openacc {

struct Device : tiling::BasicDevice {
  int number;
  /// This backend object's copies and kernels run in order on it, and overlap those of others.
  int queue = acc_async_sync;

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

  void copy_in(void* to, const void* from, std::size_t bytes) const {
    acc_memcpy_to_device_async(to, const_cast<void*>(from), bytes, queue);
  }

  void copy_out(void* to, void* from, std::size_t bytes) const {
    acc_memcpy_from_device_async(to, from, bytes, queue);
    acc_wait(queue);
  }
};

/// All that the tuned kernels are told. It stays `present` on the device: for any other variable,
/// even a number, GCC allocates and frees memory at each launch, and that waits for every queue.
struct Job {
  tiling::Tables tables;
  tiling::Scan scan;
  std::uint64_t* totals;
};

std::unique_ptr<Backend> make_naive(const Device& device);
std::unique_ptr<Backend> make_tiled(const Device& device);
std::unique_ptr<Backend> make_tuned(const Device& device);
std::unique_ptr<Backend> make_tuned_for_host(const Device& device);

/// Adds the pairs of the prepared tasks to the totals.
void sweep_in_gangs(const Device& device, const Job* job);

}  // namespace gofr::backends::openacc
