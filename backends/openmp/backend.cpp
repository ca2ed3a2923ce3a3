// The openmp backend: finds the devices on which a target region really runs.
#include "device.hpp"
#include "gofr/core/gpu_names.hpp"

namespace gofr::backends::openmp {
namespace {

/// A runtime that cannot use a device runs its regions on the host, and says nothing.
bool offloads_to(int number) {
  int on_host = 1;
#pragma omp target device(number) map(from : on_host)
  on_host = omp_is_initial_device();
  return on_host == 0;
}

std::vector<std::string> devices() {
  return name_gpus("openmp", omp_get_num_devices(),
                   "the runtime offers no device; the GPU may be busy, or not the GOFR_OPENMP_ARCH "
                   "of this build");
}

omp_allocator_handle_t pinning_allocator() {
#ifdef KMP_VERSION_MAJOR
  // LLVM's runtime accepts the `pinned` trait and ignores it.
  return llvm_omp_target_host_mem_alloc;
#else
  static const omp_alloctrait_t pinned{omp_atk_pinned, omp_atv_true};
  static const auto made = omp_init_allocator(omp_default_mem_space, 1, &pinned);
  return made;
#endif
}

void* pin(std::size_t bytes) {
  if (void* data = omp_alloc(bytes, pinning_allocator())) return data;
  throw Error("OpenMP could not pin host memory for a batch");
}

void unpin(void* data) {
  omp_free(data, pinning_allocator());
}

Device open(const BackendOptions& options) {
  if (options.device == host_device) {
    Device host{{"OpenMP on the host", omp_get_max_threads(), options}, omp_get_initial_device()};
    // Each object would start that many threads.
    host.one_at_a_time = true;
    return host;
  }
  const std::vector<std::string> names = devices();
  const int number = choose_device("openmp", options.device, names.size());
  require_usable_gpu("openmp", number);
  if (!offloads_to(number)) {
    throw BrokenDeviceError("the openmp backend's kernels ran on the host, not on " +
                            names[number] + "; " + option("devices", "host") + " allows that");
  }
  Device gpu{{names[number], options}, number};
  gpu.host_memory = tiling::pinned_memory<pin, unpin>();
  return gpu;
}

}  // namespace

BackendEntry entry() {
  return {.name = "openmp",
          .summary = "OpenMP target offloading",
          .offloads = true,
          // Every target region blocks, so it takes several to keep a GPU busy.
          .workers = 6,
          .devices = devices,
          .create = [](const BackendOptions& options) {
            const Device device = open(options);
            return kernel_among(options.kernel, make_naive, make_tiled, make_tuned)(device);
          }};
}

}  // namespace gofr::backends::openmp
