// Finds the frames that results have in common though their files differ, by their marks.
#pragma once

#include "gofr/analysis/results/result.hpp"

namespace gofr {

/// Where a source of a merge came from.
struct Origin {
  /// The result that it came with, and that result's name.
  std::size_t owner;
  std::string name;
  /// The first source with the same files.
  std::size_t trajectory;
};

/// Counts once the frame that a restart or a replica starts with, which may leave a block empty.
/// Throws Error for other frames that two owners have. There is one origin for each source.
void settle_repeats(Result& sum, std::span<const Origin> origins);

}  // namespace gofr
