// Finds the gas of frames whose positions are on the host. Unlike a device, it also takes excluded
// pairs, gaps between ranges, and sites that have flown far.
#pragma once

#include "gofr/analysis/gas/gas_task.hpp"
#include "gofr/analysis/measures/ideal_gas.hpp"

namespace gofr {

/// Returns the one of x, y and z that lies most nearly across an axis's faces.
std::size_t coordinate_across(const CellAxis& axis);

struct HostGas {
  /// Returns what `BatchMaker::find_gas` would. The tasks must be in the order of their frames.
  [[nodiscard]] Curve find(const GasRequest& request) const;

  /// Returns P of each histogram of a frame with two leaflets, which lie apart along the third
  /// axis.
  [[nodiscard]] Counts pairs_in_leaflets(std::size_t f) const;

  const Spec& spec;
  std::span<const NamedBounds> named;
  Batch batch;
  std::span<const CountedFrame> frames;
};

}  // namespace gofr
