// Lets the small frames of single calls wait, so that they are counted as one batch.
//
// A call that starts a pipeline, or waits for a GPU, costs far more than a small frame's pairs. A
// frame may wait only if it is sure to be accepted, so each call still reports its own bad input.
#pragma once

#include "gofr/analysis/runtime/accumulator.hpp"

namespace gofr {

/// A caller's frames.
struct FrameSet {
  PositionArray positions;
  std::size_t frames = 1;
};

class FrameQueue {
 public:
  /// Says that frames with the atoms of these sets have just been counted. It must be empty.
  void expect(std::span<const FrameSet> sets);

  /// Copies a frame, unless it is full, the frame is not as expected, or that frame might be
  /// refused.
  bool push(std::span<const FrameSet> sets, const Cell& cell, const Accumulator& accumulator);

  /// Adds the frames that wait. They stay if it throws.
  void count(Accumulator& accumulator);

  [[nodiscard]] std::size_t size() const { return cells_.size(); }

 private:
  /// These are the sizes of the one set or the two.
  std::vector<std::size_t> sizes_;
  std::optional<Layout> layout_;
  /// It is in the backend's own memory, so that a device reads the frames where they wait.
  std::unique_ptr<std::pmr::vector<Vec3f>> positions_;
  std::vector<Cell> cells_;
  double pairs_ = 0;
};

}  // namespace gofr
