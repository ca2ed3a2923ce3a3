// Cuts a run's frames into equal blocks, which give the error bars and make up the windows.
#pragma once

#include "gofr/analysis/results/result.hpp"

namespace gofr {

/// The blocks are laid over a span of frames. If a frame comes that lies beyond it, the span
/// doubles and neighbouring blocks are joined. So a run need not know how long it will be.
class Blocking {
 public:
  Blocking() = default;

  /// `result` must have its RDFs. `planned` is the number of frames that are known to come, or 0.
  /// With 0, it takes on the span that the result's blocks were filled with.
  Blocking(const Result& result, std::size_t planned);

  /// Returns the most blocks that the run will have.
  [[nodiscard]] std::size_t blocks() const { return blocks_; }

  /// Returns the block of a place among the run's frames, which must be within the span.
  [[nodiscard]] std::size_t block_of(std::size_t place) const;

  /// Returns the same blocks over a span that has room for a place.
  [[nodiscard]] Blocking reaching(std::size_t place) const;

  /// Takes on the span of `wider`, and joins the result's blocks to match.
  void widen(const Blocking& wider, Result& result);

  /// Joins the result's blocks into as many as its spec asks for, or as are usual.
  void conclude(Result& result) const;

 private:
  std::size_t blocks_ = 1;
  std::size_t span_ = 1;
  std::size_t windows_ = 1;
  bool is_planned_ = false;
  bool affords_full_ = false;
  /// The first and the last frame of each window are blocks of their own. A run with a step may be
  /// one of several that take turns, and a merge then moves those frames to the right window.
  bool has_loose_ends_ = false;
};

}  // namespace gofr
