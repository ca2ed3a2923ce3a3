// The tuned kernel on a CPU: `par` over a few workers, and `unseq` over each row of pairs.
#include <ranges>

#include "gofr/tiling/host_backend.hpp"
#include "kernels.hpp"

namespace gofr::backends::stdpar {
namespace {

struct VectorLoop {
  template <class Value>
  GOFR_INLINED void operator()(std::int32_t* out, int size, Value value) const {
    const auto indices = std::views::iota(0, size);
    std::transform(std::execution::unseq, indices.begin(), indices.end(), out, value);
  }
};

struct Threads {
  template <class Work>
  static void share(const Device& device, int workers, std::int64_t size, Work work) {
    // An algorithm cannot ask which thread it is on, so each element is a worker.
    std::atomic<std::int64_t> taken = 0;
    std::for_each_n(std::execution::par, device.indices->reserve(workers), workers,
                    [&](std::int64_t worker) {
                      for (std::int64_t i = taken++; i < size; i = taken++)
                        work(i, static_cast<int>(worker), VectorLoop{});
                    });
  }
};

}  // namespace

std::unique_ptr<Backend> make_tuned_for_host(const Device& device) {
  return std::make_unique<tiling::HostBackend<Device, Threads>>(device);
}

}  // namespace gofr::backends::stdpar
