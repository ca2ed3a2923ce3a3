// A task's own histogram, for a model that has no on-chip memory.
//
// Every count is an atomic in a GPU's L2 cache, which serves one 32-byte sector at a time. With
// bins of one byte, the lanes of a warp fall in a quarter as many sectors. An atomic is also
// quicker if nobody waits for its answer, so a bin that overflows is not noticed at the time.
// But each overflow loses counts, and the bins then add up to less than was counted.
#pragma once

#include "kernels.hpp"

namespace gofr::backends::stdpar {

struct PackedHistogram {
  std::uint32_t* words;
  std::int32_t bins;
  /// Of a bin: 8, 16 or 32. No task can overflow 32.
  std::uint32_t bits;

  /// In whole sectors.
  [[nodiscard]] constexpr std::int64_t size() const { return 8 * ceil_div(bins * bits, 256U); }

  /// One of those that follow this one in memory.
  [[nodiscard]] PackedHistogram of_task(std::int64_t index) const {
    return {words + index * size(), bins, bits};
  }

  [[nodiscard]] std::uint32_t operator[](std::uint32_t bin) const {
    return words[bin * bits / 32] >> (bin * bits % 32) & ~0U >> (32 - bits);
  }

  GOFR_HD void increment(std::uint32_t bin) const {
    atomic_add(words[bin * bits / 32], 1U << (bin * bits % 32));
  }
};

}  // namespace gofr::backends::stdpar
