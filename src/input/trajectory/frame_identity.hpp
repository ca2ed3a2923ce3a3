// Tells whether two frames hold the same positions.
#pragma once

#include <map>

#include "gofr/input/trajectory/trajectory.hpp"

namespace gofr {

/// A frame, and the format of its file. Two formats may round the same positions differently.
struct FrameIn {
  Trajectory& trajectory;
  std::size_t frame;
  std::string_view format;
};

/// Returns whether the cells and all positions agree, up to rounding and to wrapping into the cell.
/// A frame that cannot be read is the same as no other.
bool same_positions(const FrameIn& a, const FrameIn& b);

/// Holds enough of a frame to compare it with many others, though it is decoded only once.
struct FrameSketch {
  FrameIn frame;
  FrameInfo info;
  std::uint64_t hash = 0;
  double extent = 0;
  /// It is empty if the frame has no atoms, or cannot be read.
  std::vector<Vec3f> samples;

  /// Gives the answer of `same_positions`, and reads the frames again only if the sketches agree
  /// in all but their last bits.
  [[nodiscard]] bool is_same_as(const FrameSketch& other) const;
};

/// Sketches those of the ascending `frames` whose numbers are not yet in the map, on all cores.
void add_sketches(std::span<const FrameIn> frames, std::map<std::size_t, FrameSketch>& sketches);

}  // namespace gofr
