#include <algorithm>

#include "gas.hpp"

namespace gofr::backends::gpu {
namespace {

constexpr int gas_threads = 96;
// Shared memory has room for so many blocks on a multiprocessor.
constexpr std::size_t resident_blocks = 8;
// The profiles of all the blocks take up to 64 MB.
constexpr std::size_t most_numbers = 16'000'000;

struct WholeBlock {
  template <class Work>
  __device__ void each(int count, const Work& work) const {
    for (auto k = static_cast<int>(threadIdx.x); k < count; k += gas_threads) work(k);
    __syncthreads();
  }

  template <class T>
  __device__ void add(T& sum, T term) const {
    atomicAdd(&sum, term);
  }
};

__global__ __launch_bounds__(gas_threads) void find_gas(GasRequest request, const Vec3f* sites,
                                                        const DirectionRow* directions,
                                                        std::int32_t* numbers, double* sums) {
  __shared__ GasRoom room;
  for (std::size_t t = blockIdx.x; t < request.tasks.size(); t += gridDim.x) {
    add_gas_of(WholeBlock(), request.tasks[t], request, sites, directions,
               numbers + blockIdx.x * request.numbers(), room, sums);
  }
}

}  // namespace

void GpuGas::find(const Vec3f* sites, const GasRequest& request, std::span<double> sums,
                  const Device& device, const Stream& stream) {
  const auto uploaded = [&](auto& to, auto values) {
    return decltype(values)(to.upload(values, stream), values.size());
  };
  const GasRequest on_device{uploaded(frames_, request.frames), uploaded(tasks_, request.tasks),
                             uploaded(edges_, request.edges), uploaded(volumes_, request.volumes),
                             request.most_slices};
  if (directions_.data() == nullptr) directions_.upload(all_directions(), stream);
  const std::size_t blocks =
      std::min({request.tasks.size(), resident_blocks * device.multiprocessors,
                most_numbers / request.numbers()});
  launch(find_gas, dim3(blocks), gas_threads, 0, stream, on_device, sites, directions_.data(),
         numbers_.reserve(blocks * request.numbers()), sums_.zeroed(sums.size(), stream));
  sums_.download(sums, stream);
  stream.wait();
}

}  // namespace gofr::backends::gpu
