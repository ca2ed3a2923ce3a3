// The three GPU kernels, each with the device memory that it needs.
#pragma once

#include "bundles.hpp"
#include "device.hpp"
#include "gofr/core/tiles.hpp"
#include "gofr/tiling/plan.hpp"
#include "prefix_sum.hpp"

namespace gofr::backends::gpu {

// All have the same members. `enqueue` puts on the stream all the work of adding a batch to
// `counts`, which is in device memory; `reserve` makes its allocations ahead of time.

class NaiveKernel {
 public:
  static constexpr double rough_rate = 2e10;

  NaiveKernel(const Device& device, const BackendOptions& options);
  void reserve(const Batch& batch);
  void enqueue(const Batch& batch, Count* counts, const Stream& stream);

 private:
  DeviceArray<Vec3f> positions_{"the positions"};
};

class TiledKernel {
 public:
  static constexpr double rough_rate = 3e11;

  TiledKernel(const Device& device, const BackendOptions& options);
  void reserve(const Batch& batch);
  void enqueue(const Batch& batch, Count* counts, const Stream& stream);

 private:
  std::vector<PairTile> host_tiles_;
  DeviceArray<PairTile> tiles_{"the tiles"};
  DeviceArray<Vec3f> positions_{"the positions"};
  DeviceArray<FrameShape> frames_{"the cells"};
};

/// Builds the cell list, by a counting sort into layers.
class Sorter {
 public:
  /// A kernel may read this many atoms past the last sorted one.
  static constexpr int spare_atoms = 128;

  explicit Sorter(const Device& device);
  void reserve(const tiling::Plan& plan);

  /// `view` and `positions` are the plan's, in device memory.
  void enqueue(const tiling::Plan& plan, const tiling::PlanView& view, const Vec3f* positions,
               const Stream& stream);

  [[nodiscard]] tiling::SortedAtom* atoms() const { return sorted_.data(); }
  [[nodiscard]] const std::int32_t* starts() const { return starts_.data(); }

 private:
  DeviceArray<tiling::SortedAtom> keyed_{"the sort keys"};
  DeviceArray<std::int32_t> ranks_{"the sort's ranks"};
  DeviceArray<tiling::SortedAtom> sorted_{"the sorted atoms"};
  PrefixSum starts_{"the layers"};
};

class TunedKernel {
 public:
  static constexpr double rough_rate = 5e11;

  TunedKernel(const Device& device, const BackendOptions& options);
  void reserve(const Batch& batch);
  void enqueue(const Batch& batch, Count* counts, const Stream& stream);

 private:
  /// Returns the batch that the plan is of.
  Batch plan(const Batch& batch);

  const Device& device_;
  std::size_t shared_bytes_;
  Bundles bundles_;
  tiling::Plan plan_;
  Sorter sorter_;
  DeviceArray<Vec3f> positions_{"the positions"};
  DeviceArray<tiling::TiledFrame> frames_{"the cells"};
  DeviceArray<tiling::Grid> grids_{"the grids"};
  DeviceArray<Vec3<tiling::Squeeze>> squeezes_{"the squeezes"};
  DeviceArray<tiling::Sweep> sweeps_{"the sweeps"};
  DeviceArray<std::int64_t> pair_tasks_{"the tasks"};
  DeviceArray<Count> tasks_taken_{"the task counters"};
};

}  // namespace gofr::backends::gpu
