// Streams frames through a backend: fetch in order, decode and count in parallel, fold in order.
//
// There is one batch in flight for each of the pool's workers, and their buffers are reused, so
// memory does not grow with the number of frames. While one worker copies, another counts.
// A worker gets its next batch as soon as it is free, so a slow device does not hold up a fast one.
#pragma once

#include <deque>
#include <functional>

#include "gofr/analysis/runtime/batch_slot.hpp"
#include "gofr/analysis/spec/execution.hpp"

namespace gofr {

/// All are optional, and are called from any thread, one call at a time.
struct Callbacks {
  /// Frames that are done, with fractions, and frames in all.
  std::function<void(double done, std::size_t total)> progress;
  /// Once it says yes, the run ends within a fraction of a second, and keeps its finished frames.
  std::function<bool()> cancelled;
  Warn warning;
};

class Pipeline {
 public:
  /// Gets each counted batch, in the order of the frames.
  using Fold = std::function<void(const Counted&)>;

  /// The error-bar block of each place in the range of frames. No `Counted` straddles two.
  using BlockOf = std::function<std::size_t(std::size_t)>;

  /// The first `verify_frames` frames are recounted with the serial backend. Lags keep their
  /// origins in `history`, which must outlive it.
  Pipeline(DevicePool& pool, Layout layout, std::size_t verify_frames, History& history);

  /// Returns how many frames were folded: all, unless it was cancelled. Throws Error naming the
  /// earliest faulty frame, or VerificationError. Without `fold`, the frames only become origins.
  std::size_t run(const Frames& frames, const BlockOf& block_of, const Fold& fold,
                  const Callbacks& callbacks);

  [[nodiscard]] const Layout& layout() const { return layout_; }
  [[nodiscard]] const BatchClocks& clocks() const { return clocks_; }
  [[nodiscard]] std::size_t verified_frames() const { return verified_; }

 private:
  /// A batch that was cancelled has neither counts nor a failure.
  struct Outcome {
    bool verify = false;
    /// It has one for each block that the batch reaches into.
    std::vector<Counted> counted;
    std::exception_ptr failure;
  };

  struct Slot : BatchSlot {
    std::size_t device = 0;
    /// The number of its batch in the run.
    std::size_t batch = 0;
    /// It has so many frames in each of its blocks.
    std::vector<std::size_t> in_blocks;
    Outcome outcome;
  };

  class Flow;

  DevicePool& pool_;
  Layout layout_;
  History& history_;
  BatchClocks clocks_;
  std::deque<Slot> slots_;
  std::size_t verify_frames_;
  std::size_t verified_ = 0;
};

}  // namespace gofr
