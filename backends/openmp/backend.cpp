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
  std::vector<std::string> names(omp_get_num_devices());
  if (names.empty()) {
    throw NoDeviceError(
        "the openmp backend found no GPU that it was compiled for (GOFR_OPENMP_ARCH); "
        "--devices host runs it on the CPU");
  }
  for (int number = 0; number < std::ssize(names); ++number) names[number] = gpu_name(number);
  return names;
}

/// Host memory that a GPU copies from at the full speed of its bus, while kernels run.
class PinnedMemory final : public std::pmr::memory_resource {
  static omp_allocator_handle_t allocator() {
#ifdef KMP_VERSION_MAJOR
    // LLVM's runtime accepts the `pinned` trait and ignores it.
    return llvm_omp_target_host_mem_alloc;
#else
    static const omp_alloctrait_t pinned{omp_atk_pinned, omp_atv_true};
    static const auto made = omp_init_allocator(omp_default_mem_space, 1, &pinned);
    return made;
#endif
  }

  void* do_allocate(std::size_t bytes, std::size_t /*alignment*/) override {
    void* data = omp_alloc(std::max<std::size_t>(bytes, 1), allocator());
    if (data == nullptr) throw Error("OpenMP could not pin host memory for a batch");
    return data;
  }
  void do_deallocate(void* data, std::size_t /*bytes*/, std::size_t /*alignment*/) override {
    omp_free(data, allocator());
  }
  [[nodiscard]] bool do_is_equal(const memory_resource& other) const noexcept override {
    return this == &other;
  }
};

Device open(int wanted) {
  if (wanted == host_device) {
    return {omp_get_initial_device(), true, host_name() + ", OpenMP on the host"};
  }
  const std::vector<std::string> names = devices();
  const int number = wanted == default_device ? 0 : wanted;
  if (number >= std::ssize(names)) {
    throw NoDeviceError("the openmp backend has no device " + std::to_string(number));
  }
  if (!offloads_to(number)) {
    throw NoDeviceError("the openmp backend's kernels ran on the host, not on " + names[number] +
                        "; --devices host allows that");
  }
  static PinnedMemory pinned;
  return {number, false, names[number], &pinned};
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
