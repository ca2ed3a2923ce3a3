// The host side of the two kernels, for any model: keeps a batch on a device, and calls the loops.
//
// A backend supplies a `Device`, which is a `BasicDevice` with the calls that `Buffer` needs.
#pragma once

#include <algorithm>
#include <mutex>

#include "gofr/core/backend.hpp"
#include "gofr/core/error.hpp"
#include "gofr/core/profile_range.hpp"
#include "gofr/tiling/memory.hpp"
#include "gofr/tiling/tables.hpp"

namespace gofr::tiling {

/// Returns the size of the largest group in any frame, or 1. No atom counts more pairs in one task.
inline std::uint32_t most_partners(const Batch& batch) {
  std::int32_t largest = 1;
  for (const AtomRange range : batch.ranges) largest = std::max(largest, range.size);
  return largest;
}

/// Returns the largest tile size that has a flag for each atom, and whose task cannot wrap a 32-bit
/// counter.
inline std::int32_t safe_tile_size(const Batch& batch) {
  return static_cast<std::int32_t>(
      std::min<std::uint32_t>(max_flagged_tile, UINT32_MAX / most_partners(batch)));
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

/// Throws Error for a kernel that has set `kernel_refused`.
[[noreturn]] inline void refuse_launch(const std::string& device) {
  throw Error("the tuned kernel was given fewer threads than it asked for on " + device +
              ", and would lose pairs. Lift any limit such as OMP_TEAMS_THREAD_LIMIT, or use " +
              option("kernel", "tiled"));
}

struct BasicDevice {
  BasicDevice(std::string gpu, const BackendOptions& options)
      : name(std::move(gpu)), scratch_limit(options.scratch_limit) {}

  /// Describes the CPU, on which the `model` has `available` threads.
  BasicDevice(std::string_view model, int available, const BackendOptions& options)
      : is_host(true),
        threads(clamped(available, 1, options.threads)),
        scratch_limit(options.scratch_limit) {
    name = host_name() + ", " + std::string(model) + ", " + std::to_string(threads) +
           (threads == 1 ? " thread" : " threads");
  }

  /// Given a limit on scratch memory, the CPU acts like a GPU, so that it can test a GPU's kernel.
  [[nodiscard]] bool counts_in_rows() const {
    return is_host && scratch_limit == BackendOptions().scratch_limit;
  }

  std::string name;
  bool is_host = false;
  int threads = 1;
  std::size_t scratch_limit;
  /// It is true if backend objects must wait for each other.
  bool one_at_a_time = false;
  std::pmr::memory_resource* host_memory = std::pmr::get_default_resource();

  /// The calling thread may use the device for as long as it holds the result.
  [[nodiscard]] std::unique_lock<std::mutex> enter() const {
    static std::mutex turn;
    return one_at_a_time ? std::unique_lock(turn) : std::unique_lock<std::mutex>();
  }
};

template <class Device>
class DeviceBackend : public Backend {
 public:
  explicit DeviceBackend(Device device) : device_(std::move(device)) {}

  [[nodiscard]] std::string device() const final { return device_.name; }
  [[nodiscard]] int threads() const final {
    return device_.one_at_a_time || device_.threads > 1 ? device_.threads : 0;
  }
  [[nodiscard]] std::pmr::memory_resource* host_memory() const final { return device_.host_memory; }

 protected:
  Device device_;
};

/// Calls `count_rows(device, rows, histogram)` for each group pair that has any.
template <class Device, auto count_rows>
class NaiveBackend final : public DeviceBackend<Device> {
 public:
  using DeviceBackend<Device>::DeviceBackend;

  [[nodiscard]] double rough_rate() const override { return device_.is_host ? 4e7 : 2e10; }

  void count(const Batch& batch, std::span<std::uint64_t> counts) override {
    const auto turn = device_.enter();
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
      if (rows.size > 0) count_rows(device_, rows, histogram);
      histogram += batch.bins.count;
    }
    counts_.download(counts);
  }

 private:
  using DeviceBackend<Device>::device_;

  Buffer<Vec3f, Device> positions_{"the positions", device_};
  Buffer<FrameShape, Device> frames_{"the cells", device_};
  Buffer<AtomRange, Device> ranges_{"the ranges", device_};
  Buffer<std::uint64_t, Device> counts_{"the counts", device_};
};

/// A backend derives from it, and writes the loops of `sort` and `sweep`.
template <class Device>
class TunedBackend : public DeviceBackend<Device> {
 public:
  /// About `tuning.tasks` tasks keep a GPU busy, and it then counts about `rate` pairs a second.
  TunedBackend(const Device& device, const Tuning& tuning, double rate)
      : DeviceBackend<Device>(device),
        tuning_(tuning),
        rate_(device.is_host ? 4e8 * device.threads : rate) {
    if (device.is_host) tuning_.tasks = 16 * device.threads;
  }

  [[nodiscard]] double rough_rate() const final { return rate_; }

  void reserve(const Batch& batch) final {
    const auto turn = device_.enter();
    upload(batch);
    // The batch is the caller's again only when its copies are over.
    std::uint64_t unused = 0;
    counts_.upload(std::span(&unused, 1));
    counts_.download(std::span(&unused, 1));
  }

  void count(const Batch& batch, std::span<std::uint64_t> counts) final {
    const auto turn = device_.enter();
    Tables tables = upload(batch);
    std::uint64_t* totals = counts_.upload(counts);
    if (plan_.tasks() > 0 && !batch.continues) {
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
    for (std::size_t p = 0; p < batch.pairs.size(); ++p) {
      if (counts[p * batch.bins.count] >= kernel_refused) refuse_launch(device_.name);
    }
  }

 protected:
  using DeviceBackend<Device>::device_;

  /// Fills `starts` and `sorted`.
  virtual void sort(const Tables& tables) = 0;
  /// Prepares the tasks of one group pair, and adds their pairs to `totals`.
  virtual void sweep(const Tables& tables, std::uint64_t* totals) = 0;

 private:
  /// Plans the batch, copies it, and makes room for the other tables.
  Tables upload(const Batch& batch) {
    Tuning tuning = tuning_;
    tuning.tile_size = std::min(tuning.tile_size, safe_tile_size(batch));
    plan_.make(batch, tuning);
    PlanView view = plan_.view();
    view.frames = frames_.upload(plan_.frames());
    plan_.point_grids_at(squeezes_.upload(plan_.squeezes()));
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
            .positions = batch.continues ? positions_.data() : positions_.upload(plan_.positions()),
            .locations = locations_.reserve(plan_.positions().size()),
            .sizes = sizes_.reserve(plan_.layers() + 1),
            .starts = starts_.reserve(plan_.layers() + 1),
            .sorted = sorted_.reserve(plan_.positions().size() + spare_atoms),
            .locals = locals_.reserve(plan_.positions().size() + spare_atoms),
            .tasks = tasks_.reserve(most_tasks),
            .tasks_taken = tasks_taken_.reserve(1),
            .tasks_per_histogram = UINT32_MAX / most_partners(batch) / view.tile_size,
            .squeezed = !plan_.squeezes().empty()};
  }

  [[nodiscard]] std::int64_t tasks_of(std::size_t pair) const {
    return plan_.pair_tasks()[pair + 1] - plan_.pair_tasks()[pair];
  }

  Tuning tuning_;
  double rate_;
  Plan plan_;
  Buffer<TiledFrame, Device> frames_{"the cells", device_};
  Buffer<Grid, Device> grids_{"the grids", device_};
  Buffer<Vec3<Squeeze>, Device> squeezes_{"the squeezes", device_};
  Buffer<Sweep, Device> sweeps_{"the sweeps", device_};
  Buffer<Vec3f, Device> positions_{"the positions", device_};
  Buffer<Location, Device> locations_{"the sort keys", device_};
  Buffer<std::int32_t, Device> sizes_{"the layers' sizes", device_};
  Buffer<std::int32_t, Device> starts_{"the layers' starts", device_};
  Buffer<SortedAtom, Device> sorted_{"the sorted atoms", device_};
  Buffer<LocalAtom, Device> locals_{"the tiles' atoms", device_};
  Buffer<ReadyTask, Device> tasks_{"the tasks", device_};
  Buffer<std::uint64_t, Device> tasks_taken_{"the task counters", device_};
  Buffer<std::uint64_t, Device> counts_{"the counts", device_};
};

}  // namespace gofr::tiling
