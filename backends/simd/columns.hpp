// The sweep's buffers of atoms, with one array a field so that they load as vectors.
#pragma once

#include <algorithm>
#include <array>

#include "kernels.hpp"

namespace gofr::backends::simd {

/// This many tile atoms share one pass over the candidates.
inline constexpr std::size_t atoms_per_pass = 4;
/// This many candidates take 8 KB, which leaves room for a row of pairs and 2,000 bins in a 32 KB
/// L1 cache.
inline constexpr std::size_t stage_size = 512;

/// A row of pairs this long hides the start and the end of the loop that counts it.
inline constexpr std::size_t full_row = 1536;
/// The counting loop reads this many values past the row's end.
inline constexpr std::size_t row_padding = 5 * max_lanes;
inline constexpr std::size_t row_room = full_row + atoms_per_pass * stage_size + row_padding;

template <std::size_t Room>
struct AtomColumns {
  alignas(64) std::array<float, Room> x, y, z;
  /// The index among the batch's positions.
  alignas(64) std::array<std::int32_t, Room> source;
  std::size_t size = 0;

  [[nodiscard]] Vec3f position(std::size_t i) const { return {x[i], y[i], z[i]}; }

  void set(std::size_t i, Vec3f p) {
    x[i] = p.x;
    y[i] = p.y;
    z[i] = p.z;
  }

  /// Follows the atoms with `count` more, at `distance` along x.
  void pad(std::size_t count, float distance) {
    std::fill_n(&x[size], count, distance);
    std::fill_n(&y[size], count, 0.0F);
    std::fill_n(&z[size], count, 0.0F);
  }
};

/// Both are relative to the tile's centre, in reaches.
using TileAtoms = AtomColumns<max_tile_size + atoms_per_pass>;
using Candidates = AtomColumns<stage_size + 2 * max_lanes>;

}  // namespace gofr::backends::simd
