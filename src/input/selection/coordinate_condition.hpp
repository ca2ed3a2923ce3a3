// Applies a condition on x, y or z to positions that may be unwrapped.
#pragma once

#include <optional>
#include <span>

#include "gofr/core/cell.hpp"
#include "gofr/input/decoding/mask_stack.hpp"
#include "gofr/input/selection/expression.hpp"
#include "gofr/input/selection/mask.hpp"

namespace gofr {

/// Returns those of the `wanted` atoms that meet the condition. With the `origin` of the cell,
/// positions are first wrapped into that. Otherwise a range is periodic where the atoms are spread
/// over several cells, and a lone bound, which then has no meaning, throws Error.
Mask meeting(const Expression& condition, std::span<const Vec3f> positions, const Cell& cell,
             const std::optional<Vec3d>& origin, Mask wanted);

/// Narrows a device's top mask likewise, in cells without an origin. Returns false if the atoms may
/// be spread over several cells.
bool narrow_to(const Expression& condition, MaskStack& masks, std::span<const Cell> cells);

/// Joins the bounds on one coordinate among the factors of a conjunction, as in `z > 0 and z < 5`.
std::vector<Expression> with_ranges_joined(const Expression& conjunction);

}  // namespace gofr
