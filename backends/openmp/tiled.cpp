// The tiled OpenMP kernel: a team keeps a tile of atoms and a histogram in its on-chip memory.
#include "device.hpp"
#include "gofr/tiling/tiled_backend.hpp"

namespace gofr::backends::openmp {
namespace {

struct TeamMemory {
  std::array<Vec3d, tile_atoms> atoms;
  std::array<std::uint32_t, private_bins> histogram;
};

/// All the threads of a team call it. They wait for each other at the end of each `omp for`.
GOFR_HD void count_tile(const TiledBatch& batch, PairTile tile, TeamMemory& memory,
                        std::uint64_t* row) {
  const Lattice lattice = batch.frames[tile.frame].lattice;
  const Bins bins = batch.bins;
  const int own_bins = smaller(+private_bins, bins.count);
#pragma omp for schedule(static, 1) nowait
  for (int bin = 0; bin < own_bins; ++bin) memory.histogram[bin] = 0;
#pragma omp for schedule(static, 1)
  for (int i = tile.first; i < tile.end; ++i) {
    memory.atoms[i - tile.first] = vec_cast<double>(batch.positions[i]);
  }

#pragma omp for schedule(static, 1)
  for (int j = tile.first_partner; j < tile.end_partner; ++j) {
    const Vec3d partner = vec_cast<double>(batch.positions[j]);
    for (int i = 0; i < tile.atoms_for(j); ++i) {
      const int bin = widened_pair_bin(memory.atoms[i], partner, lattice, bins);
      if (bin < own_bins) {
#pragma omp atomic update
        memory.histogram[bin] += 1;
      } else if (bin < bins.count) {
#pragma omp atomic update
        row[bin] += 1;
      }
    }
  }

#pragma omp for schedule(static, 1)
  for (int bin = 0; bin < own_bins; ++bin) {
    if (memory.histogram[bin] == 0) continue;
#pragma omp atomic update
    row[bin] += memory.histogram[bin];
  }
}

void count_tiles(const Device& device, TiledBatch batch, std::uint64_t* counts) {
#pragma omp target teams device(device.number) num_teams(device.teams(batch.size)) \
    thread_limit(device.is_host ? 1 : 256) firstprivate(batch) is_device_ptr(counts)
  {
    // Declared between `teams` and `parallel`, a variable lands in the team's on-chip memory.
    TeamMemory memory;
#pragma omp parallel
    for (int t = omp_get_team_num(); t < batch.size; t += omp_get_num_teams()) {
      count_tile(batch, batch.tiles[t], memory, counts + batch.row_of(batch.tiles[t]));
    }
  }
}

}  // namespace

std::unique_ptr<Backend> make_tiled(const Device& device) {
  return std::make_unique<tiling::TiledBackend<Device, count_tiles>>(device);
}

}  // namespace gofr::backends::openmp
