#include "prefix_sum.hpp"

namespace gofr::backends::gpu {
namespace {

constexpr int scan_threads = 256;
constexpr int counts_per_thread = 16;
constexpr int chunk_size = scan_threads * counts_per_thread;

/// Returns the sum of `value` over this thread and all before it in the block.
__device__ int running_sum(int value) {
  __shared__ int sums[scan_threads];
  const int t = static_cast<int>(threadIdx.x);
  for (int step = 1; step < scan_threads; step *= 2) {
    sums[t] = value;
    __syncthreads();
    if (t >= step) value += sums[t - step];
    __syncthreads();
  }
  return value;
}

__global__ void sum_chunks(const std::int32_t* counts, std::int32_t* chunk_sums) {
  int sum = 0;
  for (int k = 0; k < counts_per_thread; ++k) {
    sum += counts[blockIdx.x * chunk_size + k * scan_threads + threadIdx.x];
  }
  sum = running_sum(sum);
  if (threadIdx.x == scan_threads - 1) chunk_sums[blockIdx.x] = sum;
}

/// Turns counts into starts. Each block adds up the earlier chunks for itself: there are few.
__global__ void scan_chunks(std::int32_t* counts, const std::int32_t* chunk_sums) {
  __shared__ int chunk_start;
  int earlier = 0;
  for (unsigned c = threadIdx.x; c < blockIdx.x; c += scan_threads) earlier += chunk_sums[c];
  earlier = running_sum(earlier);
  if (threadIdx.x == scan_threads - 1) chunk_start = earlier;

  std::int32_t* own = counts + (blockIdx.x * scan_threads + threadIdx.x) * counts_per_thread;
  int values[counts_per_thread];
  int sum = 0;
  for (int k = 0; k < counts_per_thread; ++k) sum += values[k] = own[k];
  int start = running_sum(sum) - sum;
  start += chunk_start;
  for (int k = 0; k < counts_per_thread; ++k) {
    own[k] = start;
    start += values[k];
  }
}

}  // namespace

void PrefixSum::load(const Device& device) {
  device.load(reinterpret_cast<const void*>(sum_chunks));
  device.load(reinterpret_cast<const void*>(scan_chunks));
}

void PrefixSum::reserve(int size) {
  size_ = size;
  chunks_ = ceil_div(size + 1, chunk_size);
  counts_.reserve(std::size_t{chunk_size} * chunks_);
  chunk_sums_.reserve(chunks_);
}

std::int32_t* PrefixSum::zeroed(int size, const Stream& stream) {
  reserve(size);
  return counts_.zeroed(std::size_t{chunk_size} * chunks_, stream);
}

void PrefixSum::add_up(const Stream& stream) {
  launch(sum_chunks, chunks_, scan_threads, 0, stream, counts_.data(), chunk_sums_.data());
  launch(scan_chunks, chunks_, scan_threads, 0, stream, counts_.data(), chunk_sums_.data());
}

int PrefixSum::total(const Stream& stream) const {
  int sum = 0;
  check(rt::download(&sum, counts_.data() + size_, sizeof sum, stream.handle()), "copying out");
  stream.wait();
  return sum;
}

}  // namespace gofr::backends::gpu
