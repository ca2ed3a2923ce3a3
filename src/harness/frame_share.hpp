// Deals frames out to the ranks, for decks and trajectories alike. Each works out its own share.
#pragma once

#include <optional>

#include "gofr/core/batch.hpp"

namespace gofr {

/// Several ranks each count a part of this frame's pairs.
struct SplitFrame {
  std::size_t place = 0;
  Part part;
  /// This is the lowest of those ranks.
  std::size_t first_rank = 0;
};

/// A rank counts `count` whole frames from `first` on, and perhaps a part of a later one.
struct RankShare {
  std::size_t first = 0;
  std::size_t count = 0;
  std::optional<SplitFrame> split;
};

/// With `may_split`, the frames that do not go round are split, unless that would hardly save time.
/// Either every rank gets a part of one, or none does.
RankShare share_of_rank(std::size_t frames, std::size_t rank, std::size_t ranks, bool may_split);

}  // namespace gofr
