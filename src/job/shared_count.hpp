// Feeds each rank's accumulator its share of the frames.
#pragma once

#include "gofr/job/monitor.hpp"
#include "gofr/job/partition.hpp"
#include "gofr/job/setup.hpp"

namespace gofr {

/// Every rank makes the same calls. Each throws as `Communicator::together` does.
class SharedCount {
 public:
  /// Starts this rank's backend. `places` are the frames to count, as runs in steps of 1. The first
  /// three must outlive it.
  SharedCount(Communicator& ranks, Monitor& monitor, Setup& setup,
              std::span<const FrameRange> places, const Warn& warn);

  /// Counts until all is done, or the job is cancelled. Rank 0 calls `checkpoint` with what is done
  /// so far. Returns false if some rank met a species that the partials lack.
  bool run(const std::function<void(Result)>& checkpoint);

  /// What all ranks have done.
  Result sum();

 private:
  void count_share();

  Communicator& ranks_;
  Monitor& monitor_;
  const Frames& frames_;
  Accumulator& accumulator_;
  /// So many frames are to be counted, by all the ranks together.
  std::size_t left_;
  FrameShare share_;
  /// A split frame counts only once all its parts are done. Until then, this stands in.
  std::optional<Result> before_part_;
  bool part_done_ = false;
  std::mutex part_mutex_;
};

}  // namespace gofr
