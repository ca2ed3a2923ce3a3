// Joins a layer that the cell's face cuts, before it is projected on a plane.
//
// If the third vector leans, an atom that was wrapped along it has also moved within the plane.
#pragma once

#include <span>

#include "gofr/core/batch.hpp"
#include "gofr/core/plane.hpp"

namespace gofr {

/// Moves sites by whole third vectors, so that the cut lies in a gap between them. The gap is that
/// of all the sites, or else of the first group that has one; `sizes` has the size of each group.
/// Throws Error if the cell leans and every group fills its height. If it leans only by rounding,
/// it returns false instead, and moves nothing.
bool make_layer_whole(std::span<Vec3f> sites, std::span<const std::size_t> sizes,
                      const FrameShape& shape, Plane plane);

}  // namespace gofr
