// A caller's arrays of float or double, with any strides, as a trajectory.
#pragma once

#include <variant>

#include "gofr/trajectory/frames.hpp"

namespace gofr {

/// Positions by frame, atom and axis. It does not own them.
struct PositionArray {
  std::variant<const float*, const double*> data;
  std::size_t atoms = 0;
  /// In elements. They may be zero or negative.
  std::array<std::int64_t, 3> strides{0, 3, 1};
};

/// Throws UsageError unless the lengths are positive, and the angles between 0 and 180 degrees.
Cell checked_cell(Vec3d lengths, Vec3d degrees);

/// Each frame holds the atoms of the first array, and then those of the second.
class ArrayTrajectory final : public Trajectory {
 public:
  /// There is a frame for each cell. Throws Error for a bad cell, and past `max_atoms`.
  ArrayTrajectory(const PositionArray& first, const std::optional<PositionArray>& second,
                  std::vector<Cell> cells);

  /// All of them.
  [[nodiscard]] Frames frames();

  [[nodiscard]] std::size_t size() const override { return cells_.size(); }
  [[nodiscard]] FrameInfo info(std::size_t frame) const override;
  [[nodiscard]] FrameDecoder fetch(std::size_t frame) override;
  [[nodiscard]] std::string where(std::size_t frame) const override;
  [[nodiscard]] std::string format() const override { return "memory"; }

 private:
  PositionArray first_;
  std::optional<PositionArray> second_;
  std::vector<Cell> cells_;
};

}  // namespace gofr
