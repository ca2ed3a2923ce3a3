// Finds the room that an ideal gas has in each frame of a batch, and the pairs that it makes there.
#pragma once

#include "gofr/analysis/measures/counted.hpp"
#include "gofr/analysis/measures/ready_batch.hpp"
#include "gofr/analysis/results/confinement.hpp"

namespace gofr {

/// The ordered pairs of one RDF in one frame.
struct FramePairs {
  FramePairs(const Spec& spec, const CountedFrame& frame, const RdfPlace& place, std::uint64_t ref,
             std::uint64_t sel);

  /// The sites that are in both of two different groups, and all that are centre and neighbour.
  std::uint64_t twins = 0;
  std::uint64_t shared = 0;
  std::uint64_t excluded = 0;
  /// Those that can be counted, and P, which the normalisation spreads over the room.
  std::uint64_t counted = 0;
  std::uint64_t ideal = 0;
};

/// What the two selections of a histogram say of x, y and z.
struct NamedBounds {
  AxisSet axes;
  AxisGaps ref_gaps;
  AxisGaps sel_gaps;
};

/// Adds what confinement does to the ideal gas to a batch that has its counts.
/// Throws Error if S(q) is wanted of a cluster that the range does not cover.
void add_confinement(const Spec& spec, std::span<const NamedBounds> named, const ReadyBatch& ready,
                     Counted& counted);

/// Returns the cell's axes along which the gas is uneven, given those that the selections name.
AxisSet uneven_axes(const Spec& spec, AxisSet named, const Cell& cell);

}  // namespace gofr
