// The tiled SYCL kernel: a work-group keeps a tile of atoms and a histogram in its local memory.
#include "device.hpp"
#include "gofr/tiling/tiled_backend.hpp"

namespace gofr::backends::sycl {
namespace {

/// All the work-items of a group call it, and share the tile's partners.
GOFR_HD void count_tile(sycl::group<1> group, const TiledBatch& batch, PairTile tile, Vec3d* atoms,
                        std::uint32_t* histogram, std::uint64_t* row) {
  const Lattice lattice = batch.frames[tile.frame].lattice;
  const int own_bins = smaller(+private_bins, batch.bins.count);
  const auto own = static_cast<int>(group.get_local_linear_id());
  const auto items = static_cast<int>(group.get_local_linear_range());
  for (int bin = own; bin < own_bins; bin += items) histogram[bin] = 0;
  for (int i = tile.first + own; i < tile.end; i += items) {
    atoms[i - tile.first] = vec_cast<double>(batch.positions[i]);
  }
  sycl::group_barrier(group);

  for (int j = tile.first_partner + own; j < tile.end_partner; j += items) {
    const Vec3d partner = vec_cast<double>(batch.positions[j]);
    for (int i = 0; i < tile.atoms_for(j); ++i) {
      const int bin = widened_pair_bin(atoms[i], partner, lattice, batch.bins);
      if (bin < own_bins) {
        add_locally(histogram[bin], 1);
      } else if (bin < batch.bins.count) {
        add_globally(row[bin], 1);
      }
    }
  }
  sycl::group_barrier(group);

  // Each work-item clears the bins that it adds up here, so the next tile needs no further barrier.
  for (int bin = own; bin < own_bins; bin += items) {
    if (histogram[bin] != 0) add_globally(row[bin], histogram[bin]);
  }
}

void count_tiles(const Device& device, TiledBatch batch, std::uint64_t* counts) {
  const std::size_t size = device.group_size(device.is_host ? 16 : 256);
  const sycl::nd_range<1> shape(device.groups(batch.size) * size, size);
  device.submit([&](sycl::handler& commands) {
    const sycl::local_accessor<Vec3d> atoms(tile_atoms, commands);
    const sycl::local_accessor<std::uint32_t> histogram(private_bins, commands);
    commands.parallel_for(shape, [=](sycl::nd_item<1> item) {
      for (std::int64_t t = item.get_group(0); t < batch.size; t += item.get_group_range(0)) {
        const PairTile tile = batch.tiles[t];
        count_tile(item.get_group(), batch, tile, &atoms[0], &histogram[0],
                   counts + batch.row_of(tile));
      }
    });
  });
}

}  // namespace

std::unique_ptr<Backend> make_tiled(const Device& device) {
  return std::make_unique<tiling::TiledBackend<Device, count_tiles>>(device);
}

}  // namespace gofr::backends::sycl
