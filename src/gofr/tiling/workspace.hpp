// The host side of a kernel: keeps a batch on a device, in buffers that last from batch to batch.
//
// A backend supplies `Buffer<T>`, which is made from a device and a label. `reserve(size)` and
// `upload(span)` grow it if need be, and return its address on the device. `download(span)` waits
// for all earlier work.
#pragma once

#include <algorithm>

#include "gofr/core/profile_range.hpp"
#include "gofr/tiling/tables.hpp"

namespace gofr::tiling {

/// The size of the largest group in any frame, or 1: no atom counts more pairs in one task.
inline std::uint32_t most_partners(const Batch& batch) {
  std::int32_t largest = 1;
  for (const AtomRange range : batch.ranges) largest = std::max(largest, range.size);
  return largest;
}

/// The largest tile that has a flag for each atom, and whose task cannot wrap a 32-bit counter.
inline std::int32_t safe_tile_size(const Batch& batch) {
  return static_cast<std::int32_t>(
      std::min<std::uint32_t>(max_flagged_tile, UINT32_MAX / most_partners(batch)));
}

/// How many tasks can share a 32-bit histogram with no risk that a bin wraps.
inline std::int64_t tasks_per_histogram(const Batch& batch, const PlanView& plan) {
  return UINT32_MAX / most_partners(batch) / plan.tile_size;
}

/// One group pair of a batch as a naive kernel sees it: a row is an atom of the first group in one
/// frame, with the atoms that it is to be paired with.
struct PairRows {
  struct Row {
    Vec3f atom;
    std::int32_t first, last;
    const Lattice* lattice;
  };

  const Vec3f* positions;
  const FrameShape* frames;
  const AtomRange* ranges;
  std::int32_t groups;
  GroupPair pair;
  Part part;
  Bins bins;
  /// Each frame has as many rows as the longest; those that it does not need are empty.
  std::int32_t per_frame;
  std::int64_t size;

  [[nodiscard]] GOFR_HD Row row(std::int64_t index) const {
    const std::int64_t frame = index / per_frame;
    const auto i = static_cast<std::int32_t>(index % per_frame * part.count + part.index);
    const AtomRange a = ranges[frame * groups + pair.a];
    const AtomRange b = ranges[frame * groups + pair.b];
    if (i >= a.size) return {};
    return {positions[a.first + i], b.first + (pair.a == pair.b ? i + 1 : 0), b.first + b.size,
            &frames[frame].lattice};
  }
};

template <template <class> class Buffer>
class NaiveWorkspace {
 public:
  template <class Device>
  explicit NaiveWorkspace(const Device& device)
      : positions_(device, "positions"),
        frames_(device, "frames"),
        ranges_(device, "ranges"),
        counts_(device, "counts") {}

  /// Calls `count_rows(rows, histogram)` for each group pair that has any.
  template <class CountRows>
  void count(const Batch& batch, std::span<std::uint64_t> counts, CountRows count_rows) {
    const Vec3f* positions = positions_.upload(batch.positions);
    const FrameShape* frames = frames_.upload(batch.frames);
    const AtomRange* ranges = ranges_.upload(batch.ranges);
    std::uint64_t* histogram = counts_.upload(counts);
    for (const GroupPair pair : batch.pairs) {
      std::int32_t longest = 0;
      for (std::size_t f = 0; f < batch.frames.size(); ++f) {
        longest = std::max(longest, batch.range(f, pair.a).size);
      }
      const std::int32_t per_frame = ceil_div(longest, batch.part.count);
      const PairRows rows{positions,    frames,    ranges,
                          batch.groups, pair,      batch.part,
                          batch.bins,   per_frame, per_frame * std::ssize(batch.frames)};
      if (rows.size > 0) count_rows(rows, histogram);
      histogram += batch.bins.count;
    }
    counts_.download(counts);
  }

 private:
  Buffer<Vec3f> positions_;
  Buffer<FrameShape> frames_;
  Buffer<AtomRange> ranges_;
  Buffer<std::uint64_t> counts_;
};

template <template <class> class Buffer>
class TunedWorkspace {
 public:
  /// About `tasks` tasks keep the device busy.
  template <class Device>
  TunedWorkspace(const Device& device, std::int64_t tasks)
      : wanted_tasks_(tasks),
        frames_(device, "frames"),
        grids_(device, "grids"),
        sweeps_(device, "sweeps"),
        positions_(device, "positions"),
        sizes_(device, "layer sizes"),
        starts_(device, "layer starts"),
        sorted_(device, "sorted atoms"),
        locals_(device, "tile atoms"),
        tasks_(device, "tasks"),
        counts_(device, "counts") {}

  /// Plans the batch, copies it, and makes room for the other tables. `task_count` is the most
  /// that a group pair has.
  Tables upload(const Batch& batch) {
    plan_.make(batch, {.tile_size = safe_tile_size(batch), .tasks = wanted_tasks_});
    PlanView view = plan_.view();
    view.frames = frames_.upload(plan_.frames());
    view.grids = grids_.upload(plan_.grids());
    view.sweeps = sweeps_.upload(plan_.sweeps());
    std::int64_t most_tasks = 0;
    for (std::size_t p = 0; p < batch.pairs.size(); ++p) {
      most_tasks = std::max(most_tasks, tasks_of(p));
    }
    counts_.reserve(batch.count_size());
    return {.plan = view,
            .atoms = static_cast<std::int32_t>(plan_.positions().size()),
            .layers = plan_.layers(),
            .positions = positions_.upload(plan_.positions()),
            .sizes = sizes_.reserve(plan_.layers() + 1),
            .starts = starts_.reserve(plan_.layers() + 1),
            .sorted = sorted_.reserve(plan_.positions().size()),
            .locals = locals_.reserve(plan_.positions().size() + 1),
            .tasks = tasks_.reserve(most_tasks),
            .task_count = most_tasks};
  }

  /// Calls `sort(tables)`, and then `sweep(tables, histogram)` for each group pair that has tasks.
  template <class Sort, class SweepPair>
  void count(const Batch& batch, std::span<std::uint64_t> counts, Sort sort, SweepPair sweep) {
    Tables tables = upload(batch);
    std::uint64_t* totals = counts_.upload(counts);
    if (plan_.tasks() > 0) {
      const ProfileRange range("Sort");
      sort(tables);
    }
    const ProfileRange range("Sweep");
    for (std::size_t p = 0; p < batch.pairs.size(); ++p) {
      tables.first_task = plan_.pair_tasks()[p];
      tables.task_count = tasks_of(p);
      if (tables.task_count > 0) sweep(tables, totals + p * batch.bins.count);
    }
    counts_.download(counts);
  }

 private:
  [[nodiscard]] std::int64_t tasks_of(std::size_t pair) const {
    return plan_.pair_tasks()[pair + 1] - plan_.pair_tasks()[pair];
  }

  std::int64_t wanted_tasks_;
  Plan plan_;
  Buffer<TiledFrame> frames_;
  Buffer<Grid> grids_;
  Buffer<Sweep> sweeps_;
  Buffer<Vec3f> positions_;
  Buffer<std::int32_t> sizes_;
  Buffer<std::int32_t> starts_;
  Buffer<SortedAtom> sorted_;
  Buffer<LocalAtom> locals_;
  Buffer<ReadyTask> tasks_;
  Buffer<std::uint64_t> counts_;
};

}  // namespace gofr::tiling
