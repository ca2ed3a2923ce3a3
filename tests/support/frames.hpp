// Frames that are in memory, as a trajectory, and an accumulator that takes them one by one.
#pragma once

#include <algorithm>
#include <utility>

#include "gofr/analysis/runtime/accumulator.hpp"

namespace gofr::test {

struct FrameView {
  std::span<const Vec3f> positions;
  Cell cell;
};

/// It does not copy the positions, which must outlive it.
class MemoryTrajectory final : public Trajectory {
 public:
  explicit MemoryTrajectory(std::vector<FrameView> frames) : frames_(std::move(frames)) {}

  [[nodiscard]] std::size_t size() const override { return frames_.size(); }

  [[nodiscard]] FrameInfo info(std::size_t frame) const override {
    return {frames_[frame].positions.size(), frames_[frame].cell};
  }

  [[nodiscard]] LabelledDecoder fetch(std::size_t frame,
                                      std::optional<std::uint64_t> /*known*/) override {
    return [from = frames_[frame].positions](std::span<Vec3f> to) {
      std::ranges::copy(from, to.begin());
      return std::nullopt;
    };
  }

  [[nodiscard]] std::string where(std::size_t frame) const override {
    return "frame " + std::to_string(frame);
  }

 private:
  std::vector<FrameView> frames_;
};

class Feeder : public Accumulator {
 public:
  explicit Feeder(const Spec& spec, const Execution& execution = {.backend = "simd"},
                  Atoms atoms = {})
      : Accumulator(spec, execution, {std::move(atoms)}) {}

  using Accumulator::accumulate;

  void accumulate(std::span<const Vec3f> positions, const Cell& cell,
                  std::optional<std::size_t> first_set = std::nullopt) {
    MemoryTrajectory one({{positions, cell}});
    accumulate({.trajectory = one, .range = {0, 1, 1}, .first_set = first_set});
  }
};

}  // namespace gofr::test
