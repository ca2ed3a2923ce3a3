// The openacc backend: finds the devices on which a compute region really runs.
#include <tbb/task_arena.h>

#include <atomic>

#include "device.hpp"
#include "gofr/core/gpu_names.hpp"

// The architecture of the oldest NVIDIA GPU that can run this build, if CMake knows it.
#ifndef GOFR_OLDEST_GPU
#define GOFR_OLDEST_GPU 0
#endif

namespace gofr::backends::openacc {
namespace {

/// A runtime that cannot use a device runs its regions on the host, and says nothing.
bool offloads_to(const Device& device) {
  device.select();
  int on_host = 1;
#pragma acc parallel num_gangs(1) copyout(on_host)
  on_host = acc_on_device(acc_device_host);
  return on_host == 0;
}

std::vector<std::string> devices() {
  return name_gpus("openacc", acc_get_num_devices(acc_device_not_host),
                   "the runtime offers no device; it needs its plugin, and an NVIDIA GPU");
}

// OpenACC cannot pin host memory, so NVIDIA's driver is asked. It needs a current device.
std::atomic<int> pinning_device = 0;

void* pin(std::size_t bytes) {
  constexpr unsigned for_every_device = 1;
  void* data = nullptr;
  acc_set_device_num(pinning_device, acc_device_nvidia);
  if (call_driver(nvidia_function("cuMemHostAlloc"), &data, bytes, for_every_device) == 0)
    return data;
  throw Error("the openacc backend could not pin host memory for a batch");
}

void unpin(void* data) {
  acc_set_device_num(pinning_device, acc_device_nvidia);
  call_driver(nvidia_function("cuMemFreeHost"), data);
}

Device open(const BackendOptions& options) {
  if (options.device == host_device) {
    // A region runs on one thread. The tuned kernel shares out its tasks with oneTBB.
    const int threads =
        options.kernel == Kernel::tuned ? tbb::this_task_arena::max_concurrency() : 1;
    return {{"OpenACC on the host", threads, options}, 0};
  }
  const std::vector<std::string> names = devices();
  const int number = choose_device("openacc", options.device, names.size());
  require_usable_gpu("openacc", number, GOFR_OLDEST_GPU);
  Device device{{names[number], options}, number};
  if (!offloads_to(device)) {
    throw BrokenDeviceError("the openacc backend's kernels ran on the host, not on " + device.name +
                            "; " + option("devices", "host") + " allows that");
  }
  // The runtime keeps a stream for each number, so they repeat. Sharing one does no harm.
  static std::atomic<unsigned> opened = 0;
  device.queue = static_cast<int>(opened++ % 32);
  if (acc_get_device_type() == acc_device_nvidia) {
    pinning_device = number;
    device.host_memory = tiling::pinned_memory<pin, unpin>();
  }
  return device;
}

}  // namespace

BackendEntry entry() {
  return {.name = "openacc",
          .summary = "OpenACC directives",
          .offloads = true,
          .workers = 4,
          .devices = devices,
          .create = [](const BackendOptions& options) {
            const Device device = open(options);
            return kernel_among(options.kernel, make_naive, make_tiled, make_tuned)(device);
          }};
}

}  // namespace gofr::backends::openacc
