// What the tuned kernel is given, and what each of its warps keeps in shared memory.
#pragma once

#include "bundles.hpp"
#include "gofr/tiling/halo_filter.hpp"
#include "gofr/tiling/plan.hpp"
#include "kernels.hpp"
#include "pair_loops.cuh"

namespace gofr::backends::gpu {

inline constexpr int max_tile_size = 64;

/// A warp counts this many candidates at once.
inline constexpr int block_size = rows * warp::size;

/// A lane stages this many atoms of a run at once, so that their waits for the L2 cache overlap.
inline constexpr int loads = 2;
static_assert(loads * warp::size <= Sorter::spare_atoms);

struct SweepInput {
  tiling::PlanView plan;
  const Vec3f* positions;
  const tiling::SortedAtom* atoms;
  const std::int32_t* starts;
  /// Each bin has this many copies in shared memory. It is 0 if the bins do not fit there.
  int copies;
  /// It is used only for bundles of species.
  WideShape wide;
};

using Candidate = tiling::LocalAtom;

/// All lanes share these facts of the task. Keeping them here leaves the registers to the inner
/// loop.
struct TaskState {
  tiling::Halo halo;
  tiling::HaloFilter filter;
  tiling::Bracket bracket;
  tiling::QuickBinner binner;
  const tiling::TiledFrame* frame;
  tiling::Tile tile;
  float radius;
  float slack;
  /// In a wide histogram, the bins from the row of one candidate's label to that of the next.
  int label_step;
};

template <int WarpSize>
struct WarpMemory {
  /// It has room for one atom more than a tile, since the loop reads an atom ahead.
  tiling::TileTerms tile[max_tile_size + 1];
  /// In a wide histogram, where the rows of each tile atom start.
  std::uint16_t tile_rows[max_tile_size];
  Candidate stage[(rows + loads) * WarpSize];
  Candidate unsure[WarpSize];
  std::uint8_t unsure_atom[WarpSize];
  tiling::Run runs[WarpSize];
  TaskState task;
};

__device__ inline int lane() {
  return static_cast<int>(threadIdx.x % warp::size);
}

/// Returns how many of the lanes in `mask` come before this one.
__device__ inline int rank_in(warp::Mask mask) {
  return warp::count(mask & ((warp::Mask{1} << lane()) - 1));
}

}  // namespace gofr::backends::gpu
