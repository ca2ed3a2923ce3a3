// One thread's private histogram.
#pragma once

#include <algorithm>
#include <atomic>
#include <cstdint>
#include <limits>
#include <span>
#include <vector>

namespace gofr::backends::simd {

/// Counts one group pair at a time in 32 bits, which keeps twice the bins in the L1 cache, and
/// adds them to the shared 64-bit counts before they can wrap.
class Tally {
 public:
  /// Directs later counts to `shared`, one row of the batch's counts.
  void aim(std::span<std::uint64_t> shared) {
    if (shared.data() == shared_.data()) return;
    flush();
    shared_ = shared;
    bins_.resize(shared.size() + 1);
  }

  /// Returns the bins, which can take `increments` more counts. A last, spare one takes pairs out
  /// of range.
  [[nodiscard]] std::uint32_t* bins_for(std::uint32_t increments) {
    if (increments > std::numeric_limits<std::uint32_t>::max() - used_) flush();
    used_ += increments;
    return bins_.data();
  }

  /// Hands over the last counts, and lets go of the shared row.
  void finish() {
    flush();
    shared_ = {};
  }

 private:
  void flush() {
    if (used_ == 0) return;
    for (std::size_t k = 0; k < shared_.size(); ++k) {
      if (bins_[k] != 0) std::atomic_ref(shared_[k]).fetch_add(bins_[k], std::memory_order_relaxed);
    }
    std::ranges::fill(bins_, 0);
    used_ = 0;
  }

  std::span<std::uint64_t> shared_;
  std::vector<std::uint32_t> bins_;
  std::uint32_t used_ = 0;
};

}  // namespace gofr::backends::simd
