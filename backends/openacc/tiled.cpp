// The tiled OpenACC kernel: a gang keeps a tile of atoms and a histogram in its on-chip memory.
#include <cmath>

// rint and nearbyint agree. On a GPU, GCC makes one instruction of nearbyint, but calls a library
// for rint, three times in each pair's bin.
#define rint nearbyint  // NOLINT(*-identifier-naming)

#include "device.hpp"
#include "gofr/tiling/tiled_backend.hpp"

namespace gofr::backends::openacc {
namespace {

struct GangMemory {
  // NOLINTBEGIN(*-avoid-c-arrays): GCC cannot call the members of std::array on the device.
  Vec3d atoms[tile_atoms];
  std::uint32_t histogram[private_bins];
  // NOLINTEND(*-avoid-c-arrays)
};

/// A gang's workers wait for each other at the end of each `worker` loop.
#pragma acc routine worker
[[gnu::always_inline]] inline void count_tile(const TiledBatch& batch, const PairTile& tile,
                                              GangMemory& memory, std::uint64_t* row) {
  const int own_bins = smaller(+private_bins, batch.bins.count);
#pragma acc loop worker vector
  for (int bin = 0; bin < own_bins; ++bin) memory.histogram[bin] = 0;
#pragma acc loop worker vector
  for (int i = tile.first; i < tile.end; ++i) {
    memory.atoms[i - tile.first] = vec_cast<double>(batch.positions[i]);
  }

#pragma acc loop worker vector
  for (int j = tile.first_partner; j < tile.end_partner; ++j) {
    // These copies are a lane's own, so they stay in registers while it counts.
    const Lattice lattice = batch.frames[tile.frame].lattice;
    const Bins bins = batch.bins;
    const Vec3d partner = vec_cast<double>(batch.positions[j]);
    const int size = tile.atoms_for(j);
#pragma acc loop seq
    for (int i = 0; i < size; ++i) {
      const int bin = widened_pair_bin(memory.atoms[i], partner, lattice, bins);
      if (bin < own_bins) {
#pragma acc atomic update
        memory.histogram[bin] += 1;
      } else if (bin < bins.count) {
#pragma acc atomic update
        row[bin] += 1;
      }
    }
  }

#pragma acc loop worker vector
  for (int bin = 0; bin < own_bins; ++bin) {
    const std::uint64_t found = memory.histogram[bin];
    if (found != 0) {
#pragma acc atomic update
      row[bin] += found;
    }
  }
}

void count_tiles(const Device& device, TiledBatch batch, std::uint64_t* counts) {
  acc_wait(device.queue);
#pragma acc parallel loop gang num_workers(4) vector_length(32) copyin(batch) deviceptr(counts)
  for (int t = 0; t < batch.size; ++t) {
    const PairTile& tile = batch.tiles[t];
#ifdef GOFR_ON_NVIDIA
    // For the variable below, GCC would also take as much on-chip memory from every other kernel of
    // the program. The tuned one has none to spare.
    if (GOFR_ON_NVIDIA) {
      GangMemory* own = nullptr;
      asm("{ .shared .align 16 .b8 tile[%1]; cvta.shared.u64 %0, tile; }"
          : "=r"(own)
          : "n"(sizeof(GangMemory)));
      count_tile(batch, tile, *own, counts + batch.row_of(tile));
      continue;
    }
#endif
    // Declared in a `gang` loop, a variable lands in the gang's on-chip memory.
    GangMemory memory;
    count_tile(batch, tile, memory, counts + batch.row_of(tile));
  }
}

}  // namespace

std::unique_ptr<Backend> make_tiled(const Device& device) {
  return std::make_unique<tiling::TiledBackend<Device, count_tiles>>(device);
}

}  // namespace gofr::backends::openacc
