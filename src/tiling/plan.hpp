// Lays out the tile-and-halo work of a batch as flat tables, which any device can read.
#pragma once

#include <span>
#include <vector>

#include "gofr/core/immovable.hpp"
#include "gofr/tiling/halo.hpp"

namespace gofr::tiling {

/// A sweep counts one group pair in one frame: the tiles of one grid against the atoms of another,
/// or of the same one.
struct Sweep {
  std::int32_t pair;
  std::int32_t tile_grid;
  std::int32_t halo_grid;
  /// Each tile is this many tasks, which take turns at the stretches of its halo.
  std::int32_t shares;
  /// Tasks are numbered through the whole batch.
  std::int64_t first_task;
};

/// A task is a tile and a share of its halo. With `tile.size` 0 there is nothing to do.
struct Task {
  Tile tile;
  std::int32_t pair;
  /// It takes stretches `share`, `share + shares` and so on.
  std::int32_t share;
  std::int32_t shares;
  bool half_shell;
  const TiledFrame* frame;
  const Grid* halo_grid;

  /// Tells whether this task also counts the pairs inside its tile.
  [[nodiscard]] GOFR_HD bool counts_own_pairs() const { return half_shell && share == 0; }

  [[nodiscard]] GOFR_HD Halo halo(const TileBox& box, const Bins& bins,
                                  bool may_squeeze = true) const {
    return {frame->brick, *halo_grid, tile, box, bins, half_shell, may_squeeze};
  }
};

/// A plan as kernels see it. A backend points the three tables at its own copies.
struct PlanView {
  const TiledFrame* frames;
  const Grid* grids;
  const Sweep* sweeps;
  std::int32_t grid_count;
  std::int32_t sweep_count;
  std::int32_t tile_size;
  Bins bins;
  Part part;

  /// Returns the grid that position `atom` is sorted into, or null if no group pair uses it.
  [[nodiscard]] GOFR_HD const Grid* grid_of(std::int32_t atom) const {
    const Grid& grid =
        grids[last_where(grid_count, [&](std::int32_t g) { return grids[g].atoms.first <= atom; })];
    return atom < grid.atoms.first + grid.atoms.size ? &grid : nullptr;
  }

  /// Returns task `index`, once the atoms are sorted. `starts[s]` is the first sorted atom of layer
  /// s.
  [[nodiscard]] GOFR_HD Task task(std::int64_t index, const std::int32_t* starts) const {
    const std::int32_t s =
        last_where(sweep_count, [&](std::int32_t k) { return sweeps[k].first_task <= index; });
    const Sweep sweep = sweeps[s];
    const Grid& grid = grids[sweep.tile_grid];
    const auto within = static_cast<std::int32_t>(index - sweep.first_task);
    Tile tile = tile_in_slot(within / sweep.shares, grid, starts, tile_size);
    // Parts own whole columns: which atoms share a tile can differ from one sort to the next.
    if (part.count > 1 && !part.owns(tile.column + s)) tile.size = 0;
    return {tile,
            sweep.pair,
            within % sweep.shares,
            sweep.shares,
            sweep.tile_grid == sweep.halo_grid,
            &frames[grid.frame],
            &grids[sweep.halo_grid]};
  }
};

/// A backend says here what sizes of work suit its device.
struct Tuning {
  /// A tile has at most this many atoms. Small tiles waste fewer pairs, but load more candidates.
  std::int32_t tile_size;
  /// With fewer tiles than this, halos are shared out, so that no processor waits for the last.
  std::int64_t tasks = 1;
  /// A share of a halo is worth a task of its own if it has this many candidates.
  double task_candidates = 2000;
};

/// A plan holds the tables of one batch, which point into each other. Reusing it reuses its memory.
class Plan : Immovable {
 public:
  /// Plans a batch. It reads a sample of the positions, to look for drops (drops.hpp).
  void make(const Batch& batch, const Tuning& tuning);

  /// Before the grids go to a device, they must point at its copy of `squeezes()`.
  void point_grids_at(const Vec3<Squeeze>* squeezes);

  /// Returns a view of the tables in host memory.
  [[nodiscard]] PlanView view() const;

  [[nodiscard]] std::span<const TiledFrame> frames() const { return frames_; }
  /// Returns the grids whose atoms a group pair uses, in the order of the positions.
  [[nodiscard]] std::span<const Grid> grids() const { return grids_; }
  /// Returns the squeezes of the grids that have one.
  [[nodiscard]] std::span<const Vec3<Squeeze>> squeezes() const { return squeezes_; }
  /// The sweeps go by group pair, and then by frame.
  [[nodiscard]] std::span<const Sweep> sweeps() const { return sweeps_; }
  /// Returns the part of the batch's positions that the grids' ranges and the atoms' sources refer
  /// to.
  [[nodiscard]] std::span<const Vec3f> positions() const { return positions_; }
  /// Group pair p has tasks `pair_tasks()[p]` up to `pair_tasks()[p + 1]`.
  [[nodiscard]] std::span<const std::int64_t> pair_tasks() const { return pair_tasks_; }

  /// With no tasks, there is nothing to sort or to count.
  [[nodiscard]] std::int64_t tasks() const { return pair_tasks_.back(); }
  /// The sort's `starts` has one more element than this.
  [[nodiscard]] std::int32_t layers() const { return layers_; }

 private:
  void make_grids(const Batch& batch);
  void make_sweeps(const Batch& batch, const Tuning& tuning);

  std::vector<TiledFrame> frames_;
  std::vector<Grid> grids_;
  std::vector<Vec3<Squeeze>> squeezes_;
  std::vector<Sweep> sweeps_;
  std::vector<std::int64_t> pair_tasks_{0};
  /// It has the index in `grids_` of each frame and group, or −1.
  std::vector<std::int32_t> grid_index_;
  std::span<const Vec3f> positions_;
  std::int32_t layers_ = 0;
  std::int32_t tile_size_ = 1;
  Bins bins_{};
  Part part_;
};

/// Returns the mean number of a group's atoms within r_max of a point. The batch's group pairs and
/// frames are weighted by their work. The best tile size grows with this number.
double typical_neighbours(const Batch& batch);

}  // namespace gofr::tiling
