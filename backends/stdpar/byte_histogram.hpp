// A private histogram for a model that has no on-chip memory.
//
// Every count is an atomic in a GPU's L2 cache, which serves one 32-byte sector at a time. With
// bins of one byte, the lanes of a warp fall in a quarter as many sectors.
#pragma once

#include <array>

#include "kernels.hpp"

namespace gofr::backends::stdpar {

/// Four bins share an atomic word. What a full byte cannot hold goes to `totals`.
struct ByteHistogram {
  std::uint32_t* words;
  std::uint64_t* totals;
  std::int32_t bins;

  static constexpr std::int32_t words_for(std::int32_t bins) { return ceil_div(bins, 32) * 8; }

  /// One of those that follow this one in memory.
  [[nodiscard]] ByteHistogram copy(int index) const {
    return {words + index * words_for(bins), totals, bins};
  }

  [[nodiscard]] std::uint32_t operator[](std::uint32_t bin) const {
    return byte(words[bin / 4], bin);
  }

  /// Counts each of `found` that is not the spare bin.
  template <std::size_t N>
  GOFR_HD void add(const std::array<std::int32_t, N>& found) const {
    std::array<std::uint32_t, N> before{};
    for (std::size_t k = 0; k < N; ++k) {
      const std::uint32_t bin = found[k];
      if (found[k] < bins) before[k] = atomic_add(words[bin / 4], 1U << shift(bin));
    }
    for (std::size_t k = 0; k < N; ++k) {
      if (byte(before[k], found[k]) == full) overflow(before[k], found[k]);
    }
  }

 private:
  static constexpr std::uint32_t full = 255;

  static constexpr std::uint32_t shift(std::uint32_t bin) { return bin % 4 * 8; }
  static constexpr std::uint32_t byte(std::uint32_t word, std::uint32_t bin) {
    return word >> shift(bin) & full;
  }

  /// The bin's byte has wrapped to 0. Its carry went through any full bytes above it, and into the
  /// next, unless the word ended first.
  GOFR_HD void overflow(std::uint32_t before, std::int32_t bin) const {
    atomic_add(totals[bin], full + 1);
    for (int above = 1; above < 4; ++above) {
      const std::int32_t other = bin + above;
      if (other % 4 == 0 || other == bins) return;
      const bool wrapped = byte(before, other) == full;
      atomic_add(totals[other], wrapped ? full : -std::uint64_t{1});
      if (!wrapped) return;
    }
  }
};

}  // namespace gofr::backends::stdpar
