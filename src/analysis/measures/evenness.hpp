// Whether a surface's neighbours fill the room away from it. Their distances cannot tell that, as a
// fluid on one side of a wall has those of half as dense a fluid on both sides.
#pragma once

#include "gofr/core/batch.hpp"
#include "gofr/core/plane.hpp"

namespace gofr {

/// Says whether, in one frame, the neighbours beyond half the range lie elsewhere than the room
/// there does. With a plane, the frame must have been projected on it.
bool fill_room_unevenly(std::span<const Vec3f> centres, std::span<const Vec3f> neighbours,
                        const FrameShape& frame, double rmax, std::optional<Plane> plane);

}  // namespace gofr
