// The files of a job: which of them hold frames, in which order, and how far they are sound.
#pragma once

#include "gofr/input/trajectory/timeline.hpp"
#include "gofr/job/job.hpp"

namespace gofr {

struct TrajectoryPart {
  /// It is empty for a trajectory that a program holds.
  std::filesystem::path path;
  std::unique_ptr<Trajectory> trajectory;
};

/// Passes over a file without a frame, with a warning, unless no file has one.
std::vector<TrajectoryPart> open_parts(const Job& job, const Warn& warn,
                                       const std::atomic<bool>* stop);

/// Sorts parts whose clocks follow each other. Others, such as replicas, stay as they were named.
void put_in_order(std::vector<TrajectoryPart>& parts, const Job& job, const Warn& warn);

/// What has become of a job's files and their frames.
class FrameAccount {
 public:
  FrameAccount() = default;

  /// The parts must be in their final order.
  explicit FrameAccount(std::span<const TrajectoryPart> parts, const Warn& warn);

  /// Takes the parts, joined, and returns them without the frames that must not count.
  std::unique_ptr<Trajectory> settle(std::unique_ptr<Trajectory> joined, bool drop_superseded,
                                     const Warn& warn);

  /// Throws Error, naming the option that stops in time, if the job would go on into damage.
  void check_reach(const Job& job, FrameRange chosen) const;

  /// The damage that ends the sound frames, with the remedy.
  [[nodiscard]] std::optional<Message> damage() const;

  /// For each part, its path and the frames that are left out of it, by their numbers in it.
  std::vector<std::filesystem::path> paths;
  std::vector<std::vector<FrameRange>> left_out;
  Timeline timeline;

 private:
  std::vector<PartTraits> traits_;
  /// The first part with damage after its sound frames, the cause, and the kept frames before it.
  std::optional<std::size_t> damaged_part_;
  std::string damage_;
  std::size_t sound_frames_ = 0;
};

}  // namespace gofr
