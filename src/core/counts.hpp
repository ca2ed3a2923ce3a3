// Histograms as backends fill them, and hashes that stand for them.
#pragma once

#include <algorithm>
#include <cstdint>
#include <functional>
#include <span>
#include <vector>

namespace gofr {

/// The layout is counts[group pair][bin].
using Counts = std::vector<std::uint64_t>;

inline void add_counts(std::span<std::uint64_t> total, std::span<const std::uint64_t> counts) {
  std::ranges::transform(total, counts, total.begin(), std::plus{});
}

/// Returns the 64-bit FNV-1a hash of the numbers' little-endian bytes. Stored results hold such
/// hashes.
inline std::uint64_t hash_of(std::span<const std::uint64_t> numbers) {
  std::uint64_t hash = 0xcbf29ce484222325;
  for (const std::uint64_t number : numbers) {
    for (unsigned shift = 0; shift < 64; shift += 8) {
      hash = (hash ^ (number >> shift & 0xffU)) * 0x100000001b3;
    }
  }
  return hash;
}

}  // namespace gofr
