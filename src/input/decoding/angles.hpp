// Defines the bin of the angle between two displacements. The host and a device share it.
#pragma once

#include <cmath>
#include <numbers>
#include <vector>

#include "gofr/core/vec3.hpp"

namespace gofr {

GOFR_HD Vec3d direction_of(Vec3d arm) {
  return 1 / std::sqrt(arm.x * arm.x + arm.y * arm.y + arm.z * arm.z) * arm;
}

/// It is NaN for two atoms on one spot, which have no direction, and so make no angle.
GOFR_HD double cosine_between(Vec3d a, Vec3d b) {
  return a.x * b.x + a.y * b.y + a.z * b.z;
}

/// Returns the cosines of the upper edges of equal bins from 0 to 180°. An angle is in the first
/// bin whose cosine is below its own, which is several times as fast to find as the angle.
inline std::vector<double> upper_cosines(std::size_t bins) {
  std::vector<double> edges(bins, -2);
  // An angle that lies on an edge on paper belongs to the bin above, however its cosine rounds.
  for (std::size_t k = 1; k < bins; ++k)
    edges[k - 1] =
        std::cos(std::numbers::pi * static_cast<double>(k) / static_cast<double>(bins)) + 1e-14;
  return edges;
}

}  // namespace gofr
