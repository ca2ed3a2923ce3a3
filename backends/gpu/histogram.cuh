// A block's private histogram in shared memory.
#pragma once

#include "device.hpp"

namespace gofr::backends::gpu {

/// Each bin has several interleaved copies, which lanes take in turn, so that fewer of a warp's
/// increments meet in one bank. Bins −1 and `bins` are spares, for estimates that are out of range.
class SharedHistogram {
 public:
  /// Adding this to a float below 2²² leaves its whole part in the low bits.
  static constexpr float bias = 0x1.8p23F;
  static constexpr unsigned bias_bits = 0x4b400000;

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
        offset_(sizeof(int) * ((1 - bias_bits) * copies + (threadIdx.x & (copies - 1)))) {}

  /// Called by the whole block.
  __device__ void clear() const {
    for (int k = threadIdx.x; k < (bins_ + 2) * copies_; k += blockDim.x) counters_[k] = 0;
  }

  /// For adding to: its bin 0 is this one's bin `first`.
  __device__ SharedHistogram from(int first) const {
    SharedHistogram rest = *this;
    rest.offset_ += sizeof(int) * copies_ * first;
    return rest;
  }

  /// Adds to the bin that `biased` holds as `bias + bin`. One multiply-add makes the address: the
  /// bias cancels modulo 2³².
  __device__ void add_biased(float biased, int amount) const {
    const unsigned byte = __float_as_uint(biased) * (sizeof(int) * copies_) + offset_;
    atomicAdd(reinterpret_cast<int*>(reinterpret_cast<char*>(counters_) + byte), amount);
  }

  __device__ void add(int bin, int amount) const {
    add_biased(__uint_as_float(bias_bits + bin), amount);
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
