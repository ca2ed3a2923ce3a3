// The tuned kernel on a CPU. There GCC runs a compute region on one thread, and takes no hint from
// `vector`. So the threads are oneTBB's, and the compiler vectorises a plain loop by itself.
#include <tbb/parallel_for.h>

#include <atomic>

#include "device.hpp"
#include "gofr/tiling/host_backend.hpp"

namespace gofr::backends::openacc {
namespace {

struct VectorLoop {
  template <class Value>
  GOFR_INLINED void operator()(std::int32_t* out, int size, Value value) const {
    for (int j = 0; j < size; ++j) out[j] = value(j);
  }
};

struct Threads {
  template <class Work>
  static void share(const Device& /*device*/, int workers, std::int64_t size, Work work) {
    std::atomic<std::int64_t> taken = 0;
    tbb::parallel_for(0, workers, [&](int worker) {
      for (std::int64_t i = taken++; i < size; i = taken++) work(i, worker, VectorLoop{});
    });
  }
};

}  // namespace

std::unique_ptr<Backend> make_tuned_for_host(const Device& device) {
  return std::make_unique<tiling::HostBackend<Device, Threads>>(device);
}

}  // namespace gofr::backends::openacc
