// Finds the points that have a neighbour within some distance, on the host.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "gofr/core/cell.hpp"

namespace gofr {

/// For each point, 1 if `pair_bin` puts one of `others` closer to it than `radius`, and else 0.
/// The cell must allow that radius, and all positions must have passed `check_positions`.
std::vector<std::uint8_t> have_neighbour(std::span<const Vec3f> points,
                                         std::span<const Vec3f> others, const Cell& cell,
                                         double radius);

}  // namespace gofr
