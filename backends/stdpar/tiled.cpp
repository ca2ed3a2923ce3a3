// The tiled parallel algorithm. ISO C++ has no on-chip memory, so the private histograms lie in
// ordinary memory, and only the cache keeps a tile's atoms close.
#include "gofr/tiling/tiled_backend.hpp"
#include "kernels.hpp"

namespace gofr::backends::stdpar {
namespace {

/// This many elements share a tile. A GPU needs many, but a CPU's thread takes it whole.
constexpr int lanes = offloads ? 256 : 1;
/// This many tiles are counted at once. Their histograms fit a large cache.
constexpr int tiles_at_once = offloads ? 2048 : 256;

GOFR_HD void count_lane(const TiledBatch& batch, PairTile tile, int lane, std::uint32_t* histogram,
                        std::uint64_t* row) {
  const Lattice lattice = batch.frames[tile.frame].lattice;
  const int own_bins = smaller(+private_bins, batch.bins.count);
  for (int j = tile.first_partner + lane; j < tile.end_partner; j += lanes) {
    const Vec3f partner = batch.positions[j];
    for (int i = 0; i < tile.atoms_for(j); ++i) {
      const int bin = pair_bin(batch.positions[tile.first + i], partner, lattice, batch.bins);
      if (bin >= own_bins) {
        if (bin < batch.bins.count) atomic_add(row[bin], 1);
      } else if constexpr (lanes > 1) {
        atomic_add(histogram[bin], 1);
      } else {
        ++histogram[bin];
      }
    }
  }
}

// Elements cannot wait for each other, so each step is an algorithm of its own.
void count_tiles(const Device& device, TiledBatch batch, std::uint64_t* counts) {
  constexpr auto policy = std::execution::par_unseq;
  const std::int64_t own_bins = smaller(private_bins, batch.bins.count);
  const std::int64_t most = smaller(tiles_at_once, batch.size);
  const std::int64_t* indices =
      device.indices->reserve(most * larger<std::int64_t>(lanes, own_bins));
  tiling::Buffer<std::uint32_t, Heap> memory("the private histograms");
  std::uint32_t* histograms = memory.reserve(most * own_bins);

  for (std::int64_t first = 0; first < batch.size; first += most) {
    const std::int64_t size = smaller(most, batch.size - first);
    std::fill_n(policy, histograms, size * own_bins, 0);
    std::for_each_n(policy, indices, size * lanes, [=](std::int64_t k) {
      const PairTile tile = batch.tiles[first + k / lanes];
      with_fma([&]() GOFR_INLINED {
        count_lane(batch, tile, static_cast<int>(k % lanes), histograms + k / lanes * own_bins,
                   counts + batch.row_of(tile));
      });
    });
    std::for_each_n(policy, indices, size * own_bins, [=](std::int64_t k) {
      std::uint64_t* row = counts + batch.row_of(batch.tiles[first + k / own_bins]);
      if (histograms[k] != 0) atomic_add(row[k % own_bins], histograms[k]);
    });
  }
}

}  // namespace

std::unique_ptr<Backend> make_tiled(const Device& device) {
  return std::make_unique<tiling::TiledBackend<Device, count_tiles>>(device);
}

}  // namespace gofr::backends::stdpar
