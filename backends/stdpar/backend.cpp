// The stdpar backend: ISO C++ parallel algorithms, on all cores or wherever the compiler sends
// them.
#include "gofr/core/error.hpp"
#include "gofr/core/gpu_names.hpp"
#include "kernels.hpp"

#ifdef __NVCOMPILER
#include <nv/target>
#endif

namespace gofr::backends::stdpar {
namespace {

constexpr bool offloads = GOFR_STDPAR_OFFLOADS != 0;

/// ISO C++ cannot ask where it runs, and AdaptiveCpp falls back to the CPU when it finds no GPU.
bool runs_on_gpu() {
  tiling::Buffer<int, Heap> answer("an answer");
  int* on_gpu = answer.reserve(1);
  std::for_each_n(std::execution::par_unseq, on_gpu, 1, [](int& flag) {
#if defined(__NVCOMPILER)
    NV_IF_ELSE_TARGET(NV_IS_DEVICE, (flag = 1;), (flag = 0;))
#elif defined(__CUDA_ARCH__) || defined(__HIP_DEVICE_COMPILE__)
    flag = 1;
#else
    flag = 0;
#endif
  });
  return *on_gpu == 1;
}

Device open(int wanted) {
  const bool on_gpu = offloads && runs_on_gpu();
  choose_device("stdpar", wanted, 1);
  if (on_gpu && wanted == host_device) {
    throw NoDeviceError("this build of the stdpar backend offloads; build it with g++ for the CPU");
  }
  if (offloads && !on_gpu && wanted != host_device) {
    throw NoDeviceError("the stdpar backend found no GPU; --devices host runs it on the CPU");
  }
  return {{on_gpu ? gpu_name(0) : host_name() + ", parallel algorithms on the host", !on_gpu}};
}

}  // namespace

BackendEntry entry() {
  return {.name = "stdpar",
          .summary = "ISO C++ parallel algorithms",
          .offloads = offloads,
          // Writing a batch takes its pages back from a GPU, which other workers' kernels can hide.
          .workers = offloads ? 4 : 2,
          .devices = [] { return std::vector{open(default_device).name}; },
          .create =
              [](const BackendOptions& options) {
                const Device device = open(options.device);
                return options.kernel == Kernel::naive ? make_naive(device) : make_tuned(device);
              }};
}

}  // namespace gofr::backends::stdpar
