// A run of frames in the form that backends count.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory_resource>
#include <span>
#include <vector>

#include "gofr/core/bins.hpp"
#include "gofr/core/cell.hpp"

namespace gofr {

/// Kernels index atoms with 32-bit integers, and need room to step past the end.
inline constexpr std::size_t max_batch_atoms = 1'000'000'000;

/// Positions `first` up to `first + size` of a batch.
struct AtomRange {
  std::int32_t first;
  std::int32_t size;
};

/// Each pair of groups has one histogram. A group against itself counts each unordered pair of
/// atoms once. Two different groups count each pair that has one atom in either.
struct GroupPair {
  std::int32_t a;
  std::int32_t b;

  bool operator==(const GroupPair&) const = default;
};

/// Part `index` of `count` of a batch's pairs. The parts add up to the whole, provided that the
/// same backend and kernel count them all.
struct Part {
  std::int32_t index = 0;
  std::int32_t count = 1;

  [[nodiscard]] GOFR_HD bool owns(std::int32_t unit) const { return unit % count == index; }
};

/// The corners of a box around some positions.
struct Bounds {
  Vec3f low;
  Vec3f high;
};

/// What a kernel needs to know about a frame besides its atoms.
struct FrameShape {
  Cell cell;
  Lattice lattice{};
  Vec3f low{};  ///< The corners of a box around the frame's positions.
  Vec3f high{};
};

/// A view of the work for one call of a backend.
struct Batch {
  Bins bins{};
  std::int32_t groups = 1;
  std::span<const GroupPair> pairs;
  std::span<const FrameShape> frames;
  /// The ranges go by frame and then by group, and ascend. Positions outside them are not read.
  std::span<const AtomRange> ranges;
  std::span<const Vec3f> positions;
  Part part;
  /// The backend's last call counted another part of this batch, so its sort is still good.
  bool continues = false;
  /// The positions are in the device's memory, where the backend's own BatchMaker put them.
  bool on_device = false;
  /// For positions on the device, the host has a random sample of each large group, laid out as
  /// `ranges` is.
  std::span<const std::span<const Vec3f>> samples;

  [[nodiscard]] AtomRange range(std::size_t frame, std::int32_t group) const {
    return ranges[frame * groups + group];
  }

  [[nodiscard]] std::span<const Vec3f> atoms(std::size_t frame, std::int32_t group) const {
    const AtomRange r = range(frame, group);
    return positions.subspan(r.first, r.size);
  }

  [[nodiscard]] std::span<const Vec3f> sample(std::size_t frame, std::int32_t group) const {
    return samples.empty() ? std::span<const Vec3f>() : samples[frame * groups + group];
  }

  /// Returns the size of this batch's `counts`, which have one row of bins for each group pair.
  [[nodiscard]] std::size_t count_size() const { return pairs.size() * bins.count; }

  /// Returns how many pairs the histograms take from a frame, in range or not.
  [[nodiscard]] double pairs_in(std::size_t frame) const;

  /// Returns how many of the histograms each group is in.
  [[nodiscard]] std::vector<std::int32_t> pairs_by_group() const;

  /// Returns the same work for only `count` frames, from `first` on.
  [[nodiscard]] Batch slice(std::size_t first, std::size_t count) const;
};

/// Estimates the work, as the share of a uniform frame's pairs that are in range.
double share_in_range(const Cell& cell, double rmax);

/// Throws Error, naming the largest r_max, unless `cell` is sound and allows `rmax`.
void check_range(const Cell& cell, double rmax);

using RangeCheck = decltype(&check_range);

/// Owns the memory of a batch, and is refilled for the next one.
class BatchBuffer {
 public:
  /// Positions are kept in `memory`, which must outlive the buffer.
  BatchBuffer(Bins bins, std::int32_t groups, std::vector<GroupPair> pairs,
              std::pmr::memory_resource* memory = std::pmr::get_default_resource(),
              RangeCheck check = check_range);

  /// Starts a new batch, whose frame f has room for `capacities[f]` atoms.
  /// Throws Error past `max_batch_atoms`. With `on_device`, the positions are there instead.
  void reset(std::span<const std::size_t> capacities, const Vec3f* on_device = nullptr);

  /// Returns the place for a frame's positions, which must be ordered by group.
  [[nodiscard]] std::span<Vec3f> room(std::size_t frame);

  /// Checks the positions written to `room(frame)` and makes them part of the batch. Different
  /// frames may be committed from different threads. Throws Error if the cell is flat or too
  /// small for the range, or if a coordinate is not finite or is absurdly far from the cell.
  /// For positions on a device, the caller must give the bounds.
  void commit(std::size_t frame, const Cell& cell, std::span<const std::size_t> group_sizes,
              const Bounds* bounds = nullptr);

  /// The view is valid once every frame is committed, and until the next `reset`.
  [[nodiscard]] Batch view() const;

 private:
  Bins bins_;
  RangeCheck check_range_;
  std::int32_t groups_;
  std::vector<GroupPair> pairs_;
  std::vector<std::size_t> offsets_;
  std::vector<FrameShape> frames_;
  std::vector<AtomRange> ranges_;
  std::pmr::vector<Vec3f> positions_;
  const Vec3f* on_device_ = nullptr;
};

/// Returns the shape that `BatchBuffer::commit` would give the positions, and throws Error as it
/// does.
FrameShape check_positions(const Cell& cell, std::span<const Vec3f> positions);

}  // namespace gofr
