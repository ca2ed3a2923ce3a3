// Builds the cell list by a counting sort into layers, on all cores.
#pragma once

#include <cstdint>
#include <vector>

#include "gofr/tiling/plan.hpp"

namespace gofr::backends::simd {

/// The sweep's widest vector has this many floats. Arrays have room for three vectors past their
/// end.
inline constexpr std::size_t max_lanes = 16;

/// A batch's atoms in layer order, with one array a field so that runs load as vectors.
class SortedAtoms {
 public:
  void reserve(const tiling::Plan& plan);
  void sort(const tiling::Plan& plan);

  std::vector<std::int32_t> x, y, z, source;
  /// The first atom of each layer, and then the total.
  std::vector<std::int32_t> starts;

 private:
  void sort_small(const tiling::Plan& plan, const tiling::Grid& grid, std::int32_t first);
  void sort_large(const tiling::Plan& plan, const tiling::Grid& grid, std::int32_t first);
  void scatter(std::span<const tiling::SortedAtom> atoms, const tiling::Grid& grid,
               std::int32_t first_layer, std::int32_t layers, std::int32_t first);

  std::vector<tiling::SortedAtom> quantised_, by_plane_;
};

}  // namespace gofr::backends::simd
