// The steps of a selection by position, as a device takes them for all the frames of a batch.
#pragma once

#include <span>

#include "gofr/core/batch.hpp"
#include "gofr/core/immovable.hpp"

namespace gofr {

/// Two sites, and the histogram that counts them.
struct SitePair {
  std::int32_t a;
  std::int32_t b;
  std::int32_t histogram;
};

/// The coordinates from `low` to `high`, both included.
struct ClosedRange {
  float low;
  float high;
};

/// The sites that the selections have kept, in the device's memory, one frame after the other.
struct KeptSites {
  const Vec3f* positions;
  const std::int32_t* atoms;
};

/// A mask says which atoms of each frame are selected. Each step narrows the mask on top, and looks
/// only at the positions of atoms that are in a mask.
class MaskStack : public Interface {
 public:
  /// A stack never holds more masks than this.
  static constexpr int most_masks = 8;

  /// Adds a mask of all the atoms, or a copy of the one on top.
  virtual void push_all() = 0;
  virtual void push_copy() = 0;

  /// Keeps the atoms that are not 0 in `mask`, which is the same for every frame.
  virtual void keep(std::span<const std::uint8_t> mask) = 0;

  /// Keeps those whose x, y or z, for an `axis` of 0, 1 or 2, lies in one of the ranges.
  virtual void keep_in(int axis, std::span<const ClosedRange> ranges) = 0;

  /// Finds the bounds of the mask's fractional coordinates in each frame.
  virtual void find_extents(std::span<Bounds> extents) = 0;

  // Each of these takes off the mask on top, and narrows the one below by it.

  /// Keeps the atoms that are not in it.
  virtual void pop_without() = 0;

  /// Keeps those that have the number in `units` of one that is in it.
  virtual void pop_same(std::span<const std::int32_t> units) = 0;

  /// Keeps those that `pair_bin` puts in range of one that is in it, but without its own atoms if
  /// `around`. It has at `most` so many in a frame. Returns false to leave the batch to the host.
  virtual bool pop_near(const Bins& range, bool around, std::size_t most) = 0;

  /// Takes off the only mask, and keeps those of a range of the recipe's sites that are in it.
  virtual void pop_sites(AtomRange sites) = 0;

  /// Counts those pairs of the recipe's sites of which both are kept, by frame and histogram.
  virtual void count_kept(std::span<const SitePair> pairs, std::span<std::int32_t> numbers) = 0;

  /// Gathers the sites that are kept. `starts` has the first of the recipe's sites in each group,
  /// and `sizes` gets the number that each frame has kept of each. It is the last step.
  virtual KeptSites gather(std::span<const std::int32_t> starts, std::span<std::int32_t> sizes) = 0;
};

}  // namespace gofr
