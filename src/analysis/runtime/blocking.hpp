// Cuts a run's frames into equal blocks, which give the error bars and make up the windows.
#pragma once

#include "gofr/analysis/results/result.hpp"

namespace gofr {

/// The blocks are laid over a span of frames. If a frame comes that lies beyond it, the span
/// doubles and neighbouring blocks are joined. So a run need not know how long it will be.
class Blocking {
 public:
  /// `planned` is the number of frames that are known to come, which may be 0.
  Blocking(const Spec& spec, std::size_t planned);

  /// Returns the most blocks that the run will have.
  [[nodiscard]] std::size_t blocks() const { return blocks_; }

  /// Returns the block of a place among the run's frames, which must be within the span.
  [[nodiscard]] std::size_t block_of(std::size_t place) const { return place * blocks_ / span_; }

  /// Returns the same blocks over a span that has room for a place.
  [[nodiscard]] Blocking reaching(std::size_t place) const;

  /// Takes on the span of `wider`, and joins the result's blocks to match.
  void widen(const Blocking& wider, Result& result);

  /// Takes on the span that the result's blocks were filled with.
  void resume(const Result& result);

  /// Joins the result's blocks into as many as its spec asks for.
  static void conclude(Result& result);

 private:
  std::size_t blocks_;
  std::size_t span_;
};

}  // namespace gofr
