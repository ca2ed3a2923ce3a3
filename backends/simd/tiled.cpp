// The tiled kernel for a multicore CPU. The tile lies in columns, so that the compiler can find a
// partner's bins with vector instructions. Only the increments are left to a scalar loop.
#include "kernels.hpp"

namespace gofr::backends::simd {
namespace {

GOFR_FMA_CLONES void count_into(const Batch& batch, PairTile tile, std::uint32_t* histogram) {
  const Lattice lattice = batch.frames[tile.frame].lattice;
  const Bins bins = batch.bins;
  Vec3<std::array<double, tile_atoms>> atoms{};
  for (int i = tile.first; i < tile.end; ++i) {
    atoms.x[i - tile.first] = batch.positions[i].x;
    atoms.y[i - tile.first] = batch.positions[i].y;
    atoms.z[i - tile.first] = batch.positions[i].z;
  }
  std::array<std::int32_t, tile_atoms> found{};
  for (int j = tile.first_partner; j < tile.end_partner; ++j) {
    const Vec3d partner = vec_cast<double>(batch.positions[j]);
    const int size = tile.atoms_for(j);
    for (int i = 0; i < size; ++i) {
      found[i] = widened_pair_bin({atoms.x[i], atoms.y[i], atoms.z[i]}, partner, lattice, bins);
    }
    for (int i = 0; i < size; ++i) ++histogram[found[i]];
  }
}

}  // namespace

void count_tile(const Batch& batch, PairTile tile, Tally& tally) {
  count_into(batch, tile, tally.bins_for(tile_atoms * (tile.end_partner - tile.first_partner)));
}

}  // namespace gofr::backends::simd
