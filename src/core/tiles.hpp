// A batch's pairs, cut into the pieces of work that a tiled kernel takes.
#pragma once

#include <vector>

#include "gofr/core/batch.hpp"
#include "gofr/core/pair_bin.hpp"

namespace gofr {

/// Each load of a partner serves this many pairs.
inline constexpr std::int32_t tile_atoms = 64;
/// A tile then has a million pairs: enough to repay its histogram, and too few to wrap 32 bits.
inline constexpr std::int32_t tile_partners = 16'384;
/// A private histogram has the first bins, in 8 KB. Any others are counted in global memory.
inline constexpr std::int32_t private_bins = 2048;

/// A tile of the table of all pairs holds those (i, j) with i from `first` to before `end`, j from
/// `first_partner` to before `end_partner`, and i < j.
struct PairTile {
  std::int32_t first, end;
  std::int32_t first_partner, end_partner;
  std::int32_t frame;
  /// The pairs go into this row of the counts.
  std::int32_t histogram;

  /// Returns how many of the tile's atoms, from the first, are paired with partner j.
  [[nodiscard]] GOFR_HD std::int32_t atoms_for(std::int32_t j) const {
    return smaller(end, j) - first;
  }
};

/// Cuts the batch's part into tiles that hold each of its pairs once.
std::vector<PairTile> tiles_of(const Batch& batch, std::int32_t atoms = tile_atoms,
                               std::int32_t partners = tile_partners);

/// A tiled kernel is given this. The arrays are in the memory of the device that runs it.
struct TiledBatch {
  const PairTile* tiles;
  std::int32_t size;
  const Vec3f* positions;
  const FrameShape* frames;
  Bins bins;

  /// Returns where a tile's histogram starts in the counts.
  [[nodiscard]] GOFR_HD std::int64_t row_of(const PairTile& tile) const {
    return std::int64_t{tile.histogram} * bins.count;
  }
};

}  // namespace gofr
