// The stdpar backend: ISO C++ parallel algorithms, on all cores or wherever the compiler sends
// them.
#include <thread>

#include "gofr/core/error.hpp"
#include "gofr/core/gpu_names.hpp"
#include "kernels.hpp"

#if defined(__NVCOMPILER)
#include <nv/target>
#elif defined(__ACPP_STDPAR__)
#include <tbb/global_control.h>
#endif

namespace gofr::backends::stdpar {
namespace {

/// ISO C++ cannot ask where it runs, and AdaptiveCpp falls back to the CPU when it finds no GPU.
bool runs_on_gpu() {
  tiling::Buffer<int, Heap> answer("an answer");
  int* on_gpu = answer.reserve(1);
  *on_gpu = 0;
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

/// AdaptiveCpp closes a stream as each thread ends, which crashes if the GPU's runtime has ended
/// first. So this handler, which is later than the runtime's and runs before it, ends oneTBB's
/// threads.
void end_threads_before_runtime() {
#ifdef __ACPP_STDPAR__
  [[maybe_unused]] static const int registered = std::atexit([] {
    tbb::task_scheduler_handle scheduler{tbb::attach{}};
    tbb::finalize(scheduler, std::nothrow);
  });
#endif
}

Device open(const BackendOptions& options) {
  const int wanted = options.device;
  if (offloads && wanted != host_device) require_usable_gpu("stdpar", 0);
  const bool on_gpu = offloads && runs_on_gpu();
  if (on_gpu) end_threads_before_runtime();
  choose_device("stdpar", wanted, 1);
  if (on_gpu && wanted == host_device) {
    throw NoDeviceError("this build of the stdpar backend offloads; build it with g++ for the CPU");
  }
  if (offloads && !on_gpu && wanted != host_device) {
    name_gpus("stdpar", 0, "the algorithms did not run there; this build may be for another GPU");
  }
  if (on_gpu) return {{gpu_name(0), options}};
  const auto cores = static_cast<int>(std::thread::hardware_concurrency());
  return {{"parallel algorithms on the host", cores, options}};
}

}  // namespace

BackendEntry entry() {
  return {.name = "stdpar",
          .summary = "ISO C++ parallel algorithms",
          .offloads = offloads,
          // Writing a batch takes its pages back from a GPU, which other workers' kernels can hide.
          .workers = offloads ? 4 : 2,
          .devices = [] { return std::vector{open({}).name}; },
          .create =
              [](const BackendOptions& options) {
                const Device device = open(options);
                return kernel_among(options.kernel, make_naive, make_tiled, make_tuned)(device);
              }};
}

}  // namespace gofr::backends::stdpar
