// A caller's arrays of float or double, with any strides, as a trajectory.
#pragma once

#include "gofr/input/trajectory/frames.hpp"

namespace gofr {

/// Copies one frame, through `download` if it is on a device. Throws Error if it is all zeros.
void copy_positions(const PositionArray& array, std::size_t frame, Download download,
                    std::span<Vec3f> to);

/// Throws UsageError unless the lengths are positive, and the angles between 0 and 180 degrees.
Cell checked_cell(Vec3d lengths, Vec3d degrees);

/// Each frame holds the atoms of the first array, and then those of the second, if there is one.
class ArrayTrajectory final : public Trajectory {
 public:
  /// There is a frame for each cell. Throws Error for a bad cell, and past `max_atoms`.
  /// Arrays on a device need `download`, for whatever the host has to do.
  ArrayTrajectory(std::vector<PositionArray> sets, std::vector<Cell> cells,
                  Download download = nullptr);

  /// All of them.
  [[nodiscard]] Frames frames();

  [[nodiscard]] std::size_t size() const override { return cells_.size(); }
  [[nodiscard]] FrameInfo info(std::size_t frame) const override;
  [[nodiscard]] LabelledDecoder fetch(std::size_t frame,
                                      std::optional<std::uint64_t> known) override;
  [[nodiscard]] std::span<const PositionArray> device_arrays() const override;
  [[nodiscard]] std::string where(std::size_t frame) const override;

 private:
  std::vector<PositionArray> sets_;
  Download download_;
  std::vector<Cell> cells_;
};

}  // namespace gofr
