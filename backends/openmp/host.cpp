// The tuned kernel on a CPU: `parallel for` over the tasks, and `simd` over each row of pairs.
#include "device.hpp"
#include "gofr/tiling/host_backend.hpp"

namespace gofr::backends::openmp {
namespace {

struct VectorLoop {
  template <class Value>
  GOFR_INLINED void operator()(std::int32_t* out, int size, Value value) const {
#pragma omp simd
    for (int j = 0; j < size; ++j) out[j] = value(j);
  }
};

struct Threads {
  template <class Work>
  static void share(const Device& /*device*/, int workers, std::int64_t size, Work work) {
#ifdef KMP_VERSION_MAJOR
    // Each calling thread gets a pool of its own. Left to spin, one pool takes the next one's
    // cores.
    const int patience = kmp_get_blocktime();
    kmp_set_blocktime(0);
#endif
#pragma omp parallel for num_threads(workers) schedule(dynamic)
    for (std::int64_t i = 0; i < size; ++i) work(i, omp_get_thread_num(), VectorLoop{});
#ifdef KMP_VERSION_MAJOR
    kmp_set_blocktime(patience);
#endif
  }
};

}  // namespace

std::unique_ptr<Backend> make_tuned_for_host(const Device& device) {
  return std::make_unique<tiling::HostBackend<Device, Threads>>(device);
}

}  // namespace gofr::backends::openmp
