// Counts frames with all the ranks of a team, and adds up what they found.
#pragma once

#include "gofr/analysis/shares.hpp"
#include "gofr/analysis/watch.hpp"

namespace gofr {

/// Every rank makes the same calls. Each throws as `Team::together` does.
class Counting {
 public:
  /// `blank` has the job's RDFs and its empty blocks. `places` are the frames to count, as runs in
  /// steps of 1. `team`, `watch` and the trajectory must outlive it.
  Counting(Team& team, Watch& watch, const Frames& frames, std::vector<FrameRange> places,
           Result blank);

  /// Starts this rank's backend. Of the pairs, it needs a guess of those in range.
  void start(Layout layout, std::vector<RdfPlace> rdfs, const Execution& execution,
             double pairs_per_frame);

  /// Counts until all is done, or the job is cancelled. Rank 0 calls `checkpoint` with what is done
  /// so far. Returns false if some rank met a species that was not planned for.
  bool run(const std::function<void(Result)>& checkpoint);

  /// What all ranks have done. It ends this object's use.
  Result finish() { return add_up(std::move(own_)); }

 private:
  void count_share();
  Result add_up(Result own);
  [[nodiscard]] std::size_t block_of(std::size_t place) const;

  Team& team_;
  Watch& watch_;
  Frames frames_;
  std::vector<FrameRange> places_;
  std::size_t blocks_;
  std::unique_ptr<Engine> engine_;
  FrameShare share_;
  Result own_;
  /// One block, for this rank's part of a split frame. It counts only once all parts are done.
  Result part_;
  std::atomic<bool> part_done_ = false;
};

}  // namespace gofr
