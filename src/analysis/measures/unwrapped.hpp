// Lets unwrapped positions of one frame be paired with those of a frame that has another cell.
#pragma once

#include <span>

#include "gofr/core/batch.hpp"

namespace gofr {

/// An unwrapped centre that lies n cells out would seem to have moved by n times the cell's change.
/// This tells whether the cell has changed, and the origin's sites lie in many cells.
bool needs_wrapping(const FrameShape& origin, const Cell& later);

/// Wraps an origin's centres into their own cell. `sites` starts with that many `centres`, and the
/// later frame's neighbours follow.
void wrap_centres(std::span<Vec3f> sites, std::size_t centres, const Lattice& lattice);

}  // namespace gofr
