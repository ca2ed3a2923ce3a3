// Tells whether two frames hold the same positions.
#pragma once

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
class FrameSketch {
 public:
  /// Decodes the frames on all cores. They must ascend.
  static std::vector<FrameSketch> of(std::span<const FrameIn> frames);

  /// Gives the answer of `same_positions`, and reads the frames again only if the sketches agree
  /// in all but their last bits.
  [[nodiscard]] bool is_same_as(const FrameSketch& other) const;

  [[nodiscard]] std::size_t atoms() const { return info_.atoms; }

 private:
  explicit FrameSketch(const FrameIn& frame) : frame_(frame) {}
  void draw(const FrameDecoder& decode);

  FrameIn frame_;
  FrameInfo info_;
  std::uint64_t hash_ = 0;
  double extent_ = 0;
  /// It is empty if the frame has no atoms, or cannot be read.
  std::vector<Vec3f> samples_;
};

}  // namespace gofr
