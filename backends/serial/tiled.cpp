// The loops of every tiled kernel, on one thread: each partner is read once for a tile of atoms.
#include "gofr/core/tiles.hpp"
#include "kernels.hpp"

namespace gofr::backends::serial {
namespace {

GOFR_FMA_CLONES void count_tile(const Batch& batch, PairTile tile, std::uint64_t* histogram) {
  const Lattice lattice = batch.frames[tile.frame].lattice;
  const Bins bins = batch.bins;
  std::array<Vec3d, tile_atoms> atoms{};
  for (int i = tile.first; i < tile.end; ++i) {
    atoms[i - tile.first] = vec_cast<double>(batch.positions[i]);
  }
  for (int j = tile.first_partner; j < tile.end_partner; ++j) {
    const Vec3d partner = vec_cast<double>(batch.positions[j]);
    for (int i = 0; i < tile.atoms_for(j); ++i) {
      const int bin = widened_pair_bin(atoms[i], partner, lattice, bins);
      if (bin < bins.count) ++histogram[bin];
    }
  }
}

}  // namespace

void count_tiled(const Batch& batch, std::span<std::uint64_t> counts) {
  for (const PairTile& tile : tiles_of(batch)) {
    count_tile(batch, tile, &counts[std::int64_t{tile.histogram} * batch.bins.count]);
  }
}

}  // namespace gofr::backends::serial
