// A block's private histogram in shared memory.
#pragma once

#include "device.hpp"

namespace gofr::backends::gpu {

/// Each bin has several interleaved copies, which lanes take in turn, so that fewer of a warp's
/// increments meet in one bank. Bins −1 and `bins` are spares, for estimates that are out of range.
class SharedHistogram {
 public:
  /// Counters are signed, since a correction can follow a flush. If each of up to 32 warps
  /// flushes after this many pairs, none can overflow.
  static constexpr int pairs_between_flushes = 1 << 25;

  __host__ __device__ static std::size_t bytes(int bins, int copies) {
    return sizeof(int) * (bins + 2) * copies;
  }

  /// `copies` is a power of two.
  __device__ SharedHistogram(int* counters, int bins, int copies)
      : counters_(counters),
        bins_(bins),
        copies_(copies),
        offset_(sizeof(int) * (copies + (threadIdx.x & (copies - 1)))) {}

  /// All the threads of the block must call it.
  __device__ void clear() const {
    for (int k = threadIdx.x; k < (bins_ + 2) * copies_; k += blockDim.x) counters_[k] = 0;
  }

  /// Returns a view to add to, whose bin 0 is this one's bin `first`.
  __device__ SharedHistogram from(int first) const {
    SharedHistogram rest = *this;
    rest.offset_ += sizeof(int) * copies_ * first;
    return rest;
  }

  /// Without this, nvcc would work `from` out again for each pair.
  __device__ SharedHistogram in_a_register() const {
    SharedHistogram same = *this;
#ifdef __CUDA_ARCH__
    asm volatile("" : "+r"(same.offset_));
#endif
    return same;
  }

  /// One multiply-add makes the address, modulo 2³².
  __device__ void add(unsigned bin, int amount) const {
    const unsigned byte = bin * (sizeof(int) * copies_) + offset_;
    atomicAdd(reinterpret_cast<int*>(reinterpret_cast<char*>(counters_) + byte), amount);
  }

  /// Moves bins `first`, `first + step` and so on to `totals`. Other warps may go on counting.
  __device__ void flush(Count* totals, int first, int step) const {
    for (int bin = first; bin < bins_; bin += step) {
      long long sum = 0;
      for (int c = 0; c < copies_; ++c) {
        sum += atomicExch(&counters_[(bin + 1) * copies_ + ((c + bin) & (copies_ - 1))], 0);
      }
      if (sum != 0) atomicAdd(&totals[bin], static_cast<Count>(sum));
    }
  }

 private:
  int* counters_;
  int bins_;
  int copies_;
  unsigned offset_;
};

}  // namespace gofr::backends::gpu
