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
  return name_gpus("openmp", omp_get_num_devices());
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

Device open(int wanted) {
  if (wanted == host_device) {
    return {{host_name() + ", OpenMP on the host", true}, omp_get_initial_device()};
  }
  const std::vector<std::string> names = devices();
  const int number = choose_device("openmp", wanted, names.size());
  if (!offloads_to(number)) {
    throw NoDeviceError("the openmp backend's kernels ran on the host, not on " + names[number] +
                        "; --devices host allows that");
  }
  return {{.name = names[number], .host_memory = tiling::pinned_memory<pin, unpin>()}, number};
}

}  // namespace

BackendEntry entry() {
  return {.name = "openmp",
          .summary = "OpenMP target offloading",
          .offloads = true,
          // Every target region blocks, so it takes several to keep a GPU busy.
          .workers = 4,
          .devices = devices,
          .create = [](const BackendOptions& options) {
            const Device device = open(options.device);
            return options.kernel == Kernel::naive ? make_naive(device)
                                                   : make_tuned(device, options.scratch_limit);
          }};
}

}  // namespace gofr::backends::openmp
