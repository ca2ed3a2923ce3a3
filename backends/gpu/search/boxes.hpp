// A cell list for the searches of single points: any range, any cell, and drops in a vast one.
//
// The cell is cut into small boxes along its vectors. Where those would far outnumber the atoms,
// their numbers repeat, as if the cell were folded, and an open axis always repeats. A point walks
// through the endless grid of boxes around it. It so meets every image of an atom that is in range,
// and some that only the folding has put there. Float64 tells the two kinds apart.
#pragma once

#include <optional>

#include "../prefix_sum.hpp"

namespace gofr::backends::gpu {

/// The boxes of one frame.
struct BoxGrid {
  Lattice lattice;
  /// This matrix turns a displacement into boxes along each of the cell's vectors.
  Matrix3 to_boxes;
  /// These are the shares of the cell's vectors that a box takes, and 0 for an open axis.
  Vec3d share;
  /// After so many boxes along each axis, their numbers repeat.
  Vec3i shape;
  /// Boxes are numbered through all the frames.
  int first_box;
  /// The edges of a box in units of the range, turned so that a lies along x and b in the xy plane.
  Vec3f a, b, c;
  /// It covers the rounding of a distance in float32, in the same unit.
  float slack;
  /// A candidate whose squared distance is below this is surely in range. It is 0 if the cell is
  /// folded.
  float sure;

  [[nodiscard]] GOFR_HD int boxes() const { return shape.x * shape.y * shape.z; }
};

/// The grids of some frames, for one range.
struct BoxGrids {
  /// Adds a grid that suits so many atoms. Returns false if the boxes would be too small or too
  /// skewed for the arithmetic, or if one point alone would keep a thread for too long.
  bool add(const FrameShape& frame, int atoms);

  double range;
  std::vector<BoxGrid> frames = {};
  int boxes = 0;
  /// A point meets at most about this many atoms and rows of boxes, if the atoms are spread evenly.
  double work = 0;
};

/// Some of the positions in a device's memory: a range for each frame, less any that a mask lacks.
struct PointSet {
  const Vec3f* positions;
  std::span<const AtomRange> ranges;
  const std::uint8_t* mask = nullptr;
};

struct alignas(16) BoxedPoint {
  /// It is in boxes, from 0 to the grid's shape.
  Vec3f place;
  /// This is its index among the positions.
  int index;
};

/// A set of points after the sort, as kernels see it. Box k has those from `starts[k]` on.
struct BoxedPoints {
  const Vec3f* positions;
  const BoxedPoint* sorted;
  const int* starts;
  /// No frame has more points than this.
  int most;
};

class BoxSorter {
 public:
  /// `on_device` is the device's copy of the grids. The result lasts until the next call.
  BoxedPoints sort(const PointSet& points, const BoxGrids& grids, const BoxGrid* on_device,
                   const Stream& stream);

 private:
  PrefixSum starts_{"the boxes"};
  DeviceArray<AtomRange> ranges_{"the searched groups"};
  DeviceArray<BoxedPoint> sorted_{"the searched points"};
};

}  // namespace gofr::backends::gpu
