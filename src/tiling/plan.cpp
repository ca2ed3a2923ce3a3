#include "gofr/tiling/plan.hpp"

#include <algorithm>
#include <functional>

#include "gofr/tiling/drops.hpp"

namespace gofr::tiling {
namespace {

// A tile is about this many layers long. More would trim a run's ends better, but cost more to
// scan.
constexpr double layers_per_tile = 8;

constexpr std::int32_t many_groups = 12;
constexpr std::int32_t tiny_ratio = 32;

/// Returns the side of a cube that holds `share` of a box. The box may be thinner than the cube.
double cube_side(Vec3d box, double share) {
  if (share == 1) return std::max({box.x, box.y, box.z});
  std::array sides{box.x, box.y, box.z};
  std::ranges::sort(sides, std::greater{});
  return std::max({share * sides[0], std::sqrt(share * sides[0] * sides[1]),
                   std::cbrt(share * sides[0] * sides[1] * sides[2])});
}

/// Cuts a box into columns `side` wide, and those into at most about `most_layers` in all.
void cut(Grid& grid, Vec3f size, double side, std::int32_t most_layers) {
  const auto slices = [&](double length) {
    return static_cast<std::int32_t>(std::clamp(std::round(length / side), 1.0, 0x1p20));
  };
  Vec3i& shape = grid.shape;
  shape = {slices(layers_per_tile * size.x), slices(size.y), slices(size.z)};
  shape.x = std::clamp(most_layers / (shape.y * shape.z), 1, shape.x);
  const Vec3f counts = vec_cast<float>(shape);
  grid.per_quantum = {counts.x / size.x, counts.y / size.y, counts.z / size.z};
}

/// Shapes a grid so that tiles come out about cubic where the atoms are. If it needs a squeeze,
/// that is added to `squeezes`.
void shape_grid(Grid& grid, const Batch& batch, std::int32_t group, const Brick& brick,
                std::int32_t tile_size, std::vector<Vec3<Squeeze>>& squeezes) {
  const std::int32_t atoms = grid.atoms.size;
  const Vec3d occupied = occupied_size(brick, batch.frames[grid.frame]);
  // The second bound keeps a brick that is mostly empty from having many more layers than atoms.
  const double side =
      std::max(cube_side(occupied, std::min(1.0, 1.0 * tile_size / atoms)),
               cube_side(vec_cast<double>(brick.size), std::min(1.0, layers_per_tile / atoms)));
  const std::optional<Drops> drops = find_drops(batch, grid.frame, group, brick, side, tile_size);
  if (!drops) return cut(grid, brick.size, side, atoms);

  const auto& [x, y, z] = drops->squeeze;
  if (x.acts() || y.acts() || z.acts()) grid.squeeze = &squeezes.emplace_back(drops->squeeze);
  const Vec3f size{x.acts() ? x.squeezed_size : brick.size.x,
                   y.acts() ? y.squeezed_size : brick.size.y,
                   z.acts() ? z.squeezed_size : brick.size.z};
  // Several drops leave even a squeezed brick mostly empty. They get more layers, as far as 32 bits
  // can number them, and if that is not enough, a tile's length gets as few as two.
  const auto layers_per_atom = std::clamp<std::size_t>((1U << 29U) / batch.positions.size(), 1, 4);
  const auto most_layers = static_cast<std::int32_t>(layers_per_atom) * atoms;
  cut(grid, size, std::max(drops->side, cube_side(vec_cast<double>(size), 2.0 / most_layers)),
      most_layers);
}

double neighbours(const Batch& batch, std::size_t frame, double atoms) {
  return atoms * share_in_range(batch.frames[frame].cell, batch.bins.rmax);
}

}  // namespace

void Plan::make(const Batch& batch, const Tuning& tuning) {
  tile_size_ = tuning.tile_size;
  bins_ = batch.bins;
  part_ = batch.part;
  make_grids(batch);
  make_sweeps(batch, tuning);
}

void Plan::make_grids(const Batch& batch) {
  std::vector<bool> used(batch.groups);
  for (const auto [a, b] : batch.pairs) used[a] = used[b] = true;

  frames_.clear();
  grids_.clear();
  squeezes_.clear();
  grid_index_.assign(batch.ranges.size(), -1);
  layers_ = 0;
  for (std::size_t f = 0; f < batch.frames.size(); ++f) {
    const FrameShape& frame = batch.frames[f];
    const Brick brick = make_brick(frame, batch.bins);
    frames_.push_back({frame.lattice, brick});
    for (std::int32_t group = 0; group < batch.groups; ++group) {
      const AtomRange atoms = batch.range(f, group);
      if (!used[group] || atoms.size == 0) continue;
      grid_index_[f * batch.groups + group] = static_cast<std::int32_t>(grids_.size());
      Grid& grid = grids_.emplace_back(
          Grid{.frame = static_cast<std::int32_t>(f), .atoms = atoms, .first_layer = layers_});
      shape_grid(grid, batch, group, brick, tile_size_, squeezes_);
      layers_ += grid.layers();
    }
  }

  // The squeezes moved as their vector grew.
  point_grids_at(squeezes_.data());

  positions_ = {};
  if (grids_.empty()) return;
  const std::int32_t first = grids_.front().atoms.first;
  const AtomRange last = grids_.back().atoms;
  positions_ = batch.positions.subspan(first, last.first + last.size - first);
  for (Grid& grid : grids_) grid.atoms.first -= first;
}

void Plan::point_grids_at(const Vec3<Squeeze>* squeezes) {
  for (Grid& grid : grids_) {
    if (grid.squeeze != nullptr) grid.squeeze = squeezes++;
  }
}

void Plan::make_sweeps(const Batch& batch, const Tuning& tuning) {
  sweeps_.clear();
  const std::vector<std::int32_t> meetings = batch.pairs_by_group();
  std::int64_t slots = 0;
  for (std::size_t p = 0; p < batch.pairs.size(); ++p) {
    for (std::size_t f = 0; f < batch.frames.size(); ++f) {
      std::int32_t tiled = grid_index_[f * batch.groups + batch.pairs[p].a];
      std::int32_t other = grid_index_[f * batch.groups + batch.pairs[p].b];
      if (tiled < 0 || other < 0) continue;
      if (grids_[tiled].atoms.size < grids_[other].atoms.size) std::swap(tiled, other);
      // The larger group has the more compact tiles. But where it meets many tiny groups, such as
      // a protein's residues, most of its tiles would look for each of those in vain.
      const bool has_many =
          std::max(meetings[batch.pairs[p].a], meetings[batch.pairs[p].b]) >= many_groups;
      if (has_many && grids_[other].atoms.size <= grids_[tiled].atoms.size / tiny_ratio)
        std::swap(tiled, other);
      sweeps_.push_back({static_cast<std::int32_t>(p), tiled, other, 1, 0});
      slots += tile_slots(grids_[tiled], tile_size_);
    }
  }

  const double wanted = static_cast<double>(tuning.tasks) * batch.part.count /
                        static_cast<double>(std::max<std::int64_t>(slots, 1));
  pair_tasks_.assign(batch.pairs.size() + 1, 0);
  std::int64_t tasks = 0;
  for (Sweep& sweep : sweeps_) {
    const Grid& halo = grids_[sweep.halo_grid];
    const double met = halo.atoms.size * (sweep.tile_grid == sweep.halo_grid ? 0.5 : 1);
    const double worthwhile = neighbours(batch, halo.frame, met) / tuning.task_candidates;
    const std::int32_t own_slots = tile_slots(grids_[sweep.tile_grid], tile_size_);
    // A sweep's tasks are counted in 32 bits.
    const double most = std::min(worthwhile, 0x1p30 / own_slots);
    sweep.shares = static_cast<std::int32_t>(std::max(1.0, std::min(std::ceil(wanted), most)));
    sweep.first_task = tasks;
    tasks += std::int64_t{own_slots} * sweep.shares;
    pair_tasks_[sweep.pair + 1] = tasks;
  }
  for (std::size_t p = 1; p < pair_tasks_.size(); ++p) {
    pair_tasks_[p] = std::max(pair_tasks_[p], pair_tasks_[p - 1]);
  }
}

PlanView Plan::view() const {
  return {frames_.data(),
          grids_.data(),
          sweeps_.data(),
          static_cast<std::int32_t>(grids_.size()),
          static_cast<std::int32_t>(sweeps_.size()),
          tile_size_,
          bins_,
          part_};
}

double typical_neighbours(const Batch& batch) {
  double pairs = 0;
  double tiled_atoms = 0;
  for (std::size_t f = 0; f < batch.frames.size(); ++f) {
    for (const auto [a, b] : batch.pairs) {
      const auto [fewer, more] = std::minmax({batch.range(f, a).size, batch.range(f, b).size});
      pairs += more * neighbours(batch, f, fewer);
      tiled_atoms += more;
    }
  }
  return pairs / std::max(tiled_atoms, 1.0);
}

}  // namespace gofr::tiling
