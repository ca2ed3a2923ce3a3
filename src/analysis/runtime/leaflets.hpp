// Finds the two leaflets of a bilayer in a frame, so that a plane does not overlay them.
//
// After the projection, one leaflet is lifted out of the other's range. Every backend and every
// search then counts each apart, and knows nothing of it.
#pragma once

#include "gofr/analysis/binding/layout.hpp"

namespace gofr {

/// Returns 1 for each site of one leaflet, or nothing unless the centres and the neighbours of some
/// histogram lie in two layers with clear gaps. Those gaps divide all the other sites too, such as
/// tails that meet in the middle. `sizes` has the size of each group. The sites must have passed
/// `check_positions`.
Mask find_leaflet(std::span<const Vec3f> sites, std::span<const std::size_t> sizes,
                  const Cell& cell, const Layout& layout);

/// Lifts the projected sites that `leaflet` marks.
void lift(std::span<Vec3f> sites, const Mask& leaflet, const Layout& layout);

/// Swaps the two leaflets of `sites` if most of them are in the other leaflet of `later`, which has
/// the same sites in another frame.
void match_leaflets(std::span<Vec3f> sites, std::span<const Vec3f> later, const Layout& layout);

}  // namespace gofr
