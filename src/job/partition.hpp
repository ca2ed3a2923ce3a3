// Deals frames, cores and devices out to the ranks. Each rank works out its own share.
#pragma once

#include "gofr/analysis/spec/execution.hpp"
#include "gofr/harness/frame_share.hpp"
#include "gofr/harness/seats.hpp"
#include "gofr/input/trajectory/frames.hpp"

namespace gofr {

/// Frames go by their places among the chosen ones. They ascend, as a compressed file needs.
struct FrameShare {
  /// How many of the frames come before this rank's.
  std::size_t before = 0;
  std::vector<FrameRange> whole;
  std::optional<SplitFrame> split;
};

/// Shares out `places`, which are runs in steps of 1, by the rule of `share_of_rank`.
FrameShare share_frames(std::span<const FrameRange> places, std::size_t rank, std::size_t ranks,
                        bool may_split);

/// `wanted`, for one rank: the cores that several may use and the devices that were named are dealt
/// out among the ranks of its node.
Execution share_node(Execution wanted, std::span<const Seat> seats, std::size_t rank);

}  // namespace gofr
