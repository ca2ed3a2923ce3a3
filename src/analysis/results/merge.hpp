// Adds up results of one analysis: slices of a trajectory, or replicas.
#pragma once

#include "gofr/analysis/results/result.hpp"

namespace gofr {

struct NamedResult {
  /// For messages, such as its file's name.
  std::string name;
  Result result;
};

/// The sum keeps the error-bar blocks of all, in the order of their frames, but joins those that
/// interleave. With `blocks`, neighbours are joined until there are at most that many, as they are
/// past the limit on size. Throws Error, naming the two results, if they are of different analyses
/// or have a frame in common.
Result merge(std::vector<NamedResult> results, std::optional<std::size_t> blocks = std::nullopt);

}  // namespace gofr
