// The tiled GPU kernel: a block keeps a tile of atoms and a histogram in its shared memory.
#include "kernels.hpp"

namespace gofr::backends::gpu {
namespace {

constexpr int tiled_threads = 256;

/// A block takes one tile, and its threads share the partners.
__global__ void count_tiles(TiledBatch batch, Count* counts) {
  __shared__ Vec3d atoms[tile_atoms];
  __shared__ unsigned histogram[private_bins];
  const PairTile tile = batch.tiles[blockIdx.x];
  const Lattice lattice = batch.frames[tile.frame].lattice;
  const int own_bins = smaller(+private_bins, batch.bins.count);
  const int thread = static_cast<int>(threadIdx.x);
  Count* row = counts + batch.row_of(tile);

  for (int bin = thread; bin < own_bins; bin += tiled_threads) histogram[bin] = 0;
  for (int i = tile.first + thread; i < tile.end; i += tiled_threads) {
    atoms[i - tile.first] = vec_cast<double>(batch.positions[i]);
  }
  __syncthreads();

  for (int j = tile.first_partner + thread; j < tile.end_partner; j += tiled_threads) {
    const Vec3d partner = vec_cast<double>(batch.positions[j]);
    for (int i = 0; i < tile.atoms_for(j); ++i) {
      const int bin = widened_pair_bin(atoms[i], partner, lattice, batch.bins);
      if (bin < own_bins) {
        atomicAdd(&histogram[bin], 1U);
      } else if (bin < batch.bins.count) {
        atomicAdd(&row[bin], Count{1});
      }
    }
  }
  __syncthreads();

  for (int bin = thread; bin < own_bins; bin += tiled_threads) {
    if (histogram[bin] != 0) atomicAdd(&row[bin], Count{histogram[bin]});
  }
}

}  // namespace

TiledKernel::TiledKernel(const Device& device, const BackendOptions& /*options*/) {
  device.load(reinterpret_cast<const void*>(count_tiles));
}

void TiledKernel::reserve(const Batch& batch) {
  if (!batch.on_device) positions_.reserve(batch.positions.size());
}

void TiledKernel::enqueue(const Batch& batch, Count* counts, const Stream& stream) {
  host_tiles_ = tiles_of(batch);
  if (host_tiles_.empty()) return;
  const TiledBatch copy{
      tiles_.upload(host_tiles_, stream), static_cast<std::int32_t>(host_tiles_.size()),
      batch.on_device ? batch.positions.data() : positions_.upload(batch.positions, stream),
      frames_.upload(batch.frames, stream), batch.bins};
  launch(count_tiles, copy.size, tiled_threads, 0, stream, copy, counts);
}

}  // namespace gofr::backends::gpu
