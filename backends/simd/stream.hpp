// Counts a few centres against many neighbours with no sort, by streaming the neighbours past them.
//
// A cheap test (prefilter.hpp) drops most of them. The few that remain go through `pair_bin`.
#pragma once

#include "gofr/core/batch.hpp"
#include "prefilter.hpp"
#include "tally.hpp"

namespace gofr::backends::simd {

/// Whether a group pair costs less this way than by tile and halo, where `sharing` pairs would
/// share the cost of sorting its larger group.
bool streams_faster(const Batch& batch, GroupPair pair, std::int32_t sharing);

/// Two different groups in one frame. The batch must outlive it.
class Stream {
 public:
  Stream(const Batch& batch, std::size_t frame, GroupPair pair);

  /// The neighbours are cut into this many pieces, which any threads may count.
  [[nodiscard]] std::int32_t pieces() const;
  void count(std::int32_t piece, Tally& tally) const;

  /// Returns the share of a sample of its pairs that pass the prefilter.
  [[nodiscard]] double share_passing() const;

 private:
  /// Finds the steps of some neighbours. Returns the most that a pair in range is then apart.
  Vec3i prepare(std::span<const Vec3f> neighbours, Steps* steps) const;

  std::span<const Vec3f> centres_, neighbours_;
  const Lattice& lattice_;
  Bins bins_;
  /// The rows that turn a position into its fractional coordinates, in steps.
  Vec3<Vec3f> to_steps_;
  /// A unit of length has this many steps along each axis.
  Vec3d density_;
  /// This is r_max plus its slack.
  double range_;
  std::vector<Steps> centre_steps_;
  float largest_centre_;
};

}  // namespace gofr::backends::simd
