// The arithmetic of each step of tile and halo, for models that have no warp shuffles or votes.
//
// The steps are: `locate` each atom to size the layers; scan the sizes; place the
// atoms; `prepare` each task; read the distance from each candidate of its halo to each atom of its
// tile; and `settle` the unsure pairs. A backend writes the loops, the atomics and the histograms.
#pragma once

#include "gofr/tiling/halo_filter.hpp"
#include "gofr/tiling/plan.hpp"
#include "gofr/tiling/quick_binner.hpp"
#include "gofr/tiling/unsure.hpp"

namespace gofr::tiling {

/// This adds to a task all that its lanes would otherwise each work out.
struct ReadyTask : Task {
  Halo search;
  /// This many of the halo's stretches are the task's share.
  std::int32_t stretches;
  /// A stretch has at most 2 to this power of runs.
  std::int32_t run_bits;
  HaloFilter filter;
  Bracket bracket;
  QuickBinner quick_binner;

  /// Returns how many indices `Tables::run` takes.
  [[nodiscard]] GOFR_HD std::int32_t runs() const { return stretches << run_bits; }

  /// Returns the task's stretch `index`, which is below `stretches`.
  [[nodiscard]] GOFR_HD Stretch stretch(std::int32_t index, bool may_squeeze = true) const {
    return search.stretch(share + index * shares, may_squeeze);
  }
};

/// A location says where an atom goes in the sort. `layer` is −1 if no group pair uses the atom.
struct alignas(16) Location {
  Vec3i position;
  std::int32_t layer;
};

/// A vector loop may read this many of the sorted atoms, or of `locals`, past the last.
inline constexpr int spare_atoms = 16;

/// A kernel that is not started as it asked to be sets this bit of its first total, and does no
/// work.
inline constexpr std::uint64_t kernel_refused = std::uint64_t{1} << 63U;

/// An unsure pair moves from the bin that it was counted in to its true one. Either may be the
/// spare bin.
struct Move {
  std::int32_t from, to;
};

/// A batch in a device's memory. Kernels take it by value.
struct Tables {
  PlanView plan;
  std::int32_t atoms;
  std::int32_t layers;
  const Vec3f* positions;
  Location* locations;
  /// It has the number of atoms in each layer, and one more element at the end.
  std::int32_t* sizes;
  std::int32_t* starts;
  SortedAtom* sorted;
  /// Each sorted atom relative to its own tile.
  LocalAtom* locals;
  /// The tasks of the group pair being counted, and where they start among the plan's.
  ReadyTask* tasks;
  std::int64_t task_count;
  std::int64_t first_task;
  /// A kernel that hands out tasks one by one counts them here.
  std::uint64_t* tasks_taken;
  /// This many tasks can share a 32-bit histogram with no risk that a bin wraps.
  std::uint32_t tasks_per_histogram;
  /// It is true if any grid is squeezed. The search in such a grid costs registers, so a kernel may
  /// compile it apart.
  bool squeezed;

  /// Fills `locations[atom]`, and returns its layer.
  GOFR_HD std::int32_t locate(std::int32_t atom) const {
    const Grid* grid = plan.grid_of(atom);
    if (grid == nullptr) return locations[atom].layer = -1;
    const Vec3i position = quantise(positions[atom], plan.frames[grid->frame].brick);
    const std::int32_t layer = layer_of(position, *grid);
    locations[atom] = {position, layer};
    return layer;
  }

  /// Fills `tasks[index]` and its tile's `locals`. A task with no tile has no stretches.
  GOFR_HD void prepare(std::int64_t index) const {
    if (index == 0) *tasks_taken = 0;
    ReadyTask task{plan.task(first_task + index, starts)};
    const Tile tile = task.tile;
    if (tile.size > 0) {
      Vec3i low = sorted[tile.first].position;
      Vec3i high = low;
      for (std::int32_t i = tile.first; i < tile.first + tile.size; ++i) {
        low = lower_corner(low, sorted[i].position);
        high = upper_corner(high, sorted[i].position);
      }
      const TileBox box = make_box(low, high, task.frame->brick);
      const Bracket bracket = make_bracket(box, task.frame->brick, plan.bins);
      task.search = task.halo(box, plan.bins);
      task.stretches = ceil_div(task.search.stretches() - task.share, task.shares);
      task.run_bits = task.search.is_within_a_period() ? 1 : 2;
      task.filter = {box.half, task.frame->brick.quantum, bracket.cutoff_squared};
      task.bracket = bracket;
      task.quick_binner = QuickBinner(box, task.frame->brick, plan.bins);
      for (std::int32_t i = tile.first; task.share == 0 && i < tile.first + tile.size; ++i) {
        locals[i] = task.filter.local(sorted[i], box.shift());
      }
    }
    tasks[index] = task;
  }

  /// Returns one of a task's runs. Each stretch has equally many indices, so that lanes can find
  /// one run each. Most are empty.
  [[nodiscard]] GOFR_HD Run run(const ReadyTask& task, std::int32_t index,
                                bool may_squeeze = true) const {
    const Stretch stretch = task.stretch(index >> task.run_bits, may_squeeze);
    const std::int32_t within = index & ((1 << task.run_bits) - 1);
    return within < stretch.runs ? task.search.run(stretch, within, starts) : Run{};
  }

  /// Returns the pair's bin, or the spare one, `bins.count`, if it is not to be counted.
  [[nodiscard]] GOFR_HD std::int32_t settle(const ReadyTask& task, const UnsurePair& pair) const {
    if (squared(pair.apart) > task.filter.cutoff_squared) return plan.bins.count;
    return tiling::settle(positions[pair.atom], positions[pair.candidate], pair.apart, *task.frame,
                          plan.bins);
  }

  /// Settles a pair that was counted in the bin that the quick binner gave.
  [[nodiscard]] GOFR_HD Move recount(const ReadyTask& task, const QueuedPair& pair) const {
    const LocalAtom atom = locals[task.tile.first + pair.atom];
    const Vec3f b = pair.candidate;
    const QuickBinner& binner = task.quick_binner;
    return {binner.bin(binner.place(terms_of(atom.position), b, fused_squared(b))),
            settle(task, unsure_pair(atom, {b, pair.source}))};
  }
};

}  // namespace gofr::tiling
