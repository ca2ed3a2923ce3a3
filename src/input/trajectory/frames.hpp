// Chooses the frames of a trajectory, and checks them before any is decoded.
#pragma once

#include <cstdint>
#include <limits>
#include <optional>

#include "gofr/core/batch.hpp"
#include "gofr/core/plane.hpp"
#include "gofr/input/trajectory/trajectory.hpp"

namespace gofr {

/// Frames as a Python slice gives them: negative numbers count from the end.
struct Slice {
  std::optional<std::int64_t> start;
  std::optional<std::int64_t> stop;
  std::int64_t step = 1;
};

/// `count` ascending frames.
struct FrameRange {
  std::size_t first = 0;
  std::size_t step = 1;
  std::size_t count = 0;

  [[nodiscard]] std::size_t operator[](std::size_t k) const { return first + k * step; }
  [[nodiscard]] std::size_t last() const { return (*this)[count - 1]; }

  bool operator==(const FrameRange&) const = default;
};

/// The frames that are in both.
FrameRange common_frames(FrameRange a, FrameRange b);

/// The frames that `slice` picks from `size`, in ascending order whatever its direction.
/// Throws UsageError for a step of 0.
FrameRange select_frames(const Slice& slice, std::size_t size);

/// Some frames of a trajectory, each with its own cell or with one that replaces them all.
struct Frames {
  Trajectory& trajectory;
  FrameRange range;
  std::optional<Cell> cell;
  /// For frames that hold two sets, one after the other: the size of the first.
  std::optional<std::size_t> first_set;
  /// The share of their pairs to count. Part 0 also brings all else that a frame adds to a result.
  Part part;

  struct Shape {
    std::size_t atoms = 0;
    Cell cell;
  };

  /// Frame k of the range. Throws Error, naming the frame, if it has no usable cell.
  [[nodiscard]] Shape shape(std::size_t k) const;

  /// Of the one set or the two in a frame of so many atoms.
  [[nodiscard]] std::vector<std::size_t> set_sizes(std::size_t atoms) const {
    return first_set ? std::vector{*first_set, atoms - *first_set} : std::vector{atoms};
  }
};

/// What the index says about a set of frames.
struct Survey {
  std::size_t most_atoms = 0;
  /// The largest r_max that all allow, and the place in the range of the frame that limits it.
  double largest_rmax = std::numeric_limits<double>::infinity();
  std::size_t tightest = 0;
  double shortest_side = std::numeric_limits<double>::infinity();
  /// The sum of N² / 2V: times a sphere's volume, about the number of all atoms' pairs in range.
  double pair_density = 0;
};

/// In a plane, only the cell's face limits r_max, and the density is per area. Throws Error as
/// `Frames::shape` does.
Survey survey(const Frames& frames, std::optional<Plane> plane = {});

}  // namespace gofr
