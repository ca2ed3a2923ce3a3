// Turns any cell into a rectangular box with integer coordinates.
//
// In a frame rotated so that a lies along x and b in the xy plane, the box a.x × b.y × c.z fills
// space under the cell's translations just as the cell does. Atoms are wrapped into that brick, so
// the search is Cartesian whatever the cell's shape: skew only offsets the periodic images.
//
// Coordinates are 32-bit integers ("quanta"). Differences and periodic shifts are then exact, and
// a position relative to a tile keeps float32's full precision however large the cell is.
#pragma once

#include "gofr/core/batch.hpp"

namespace gofr::tiling {

struct Brick {
  /// This takes a position from the file's axes and units to the brick's axes, in quanta.
  Matrix3 rotation;
  /// The brick's lowest corner: zero on a periodic axis, below every atom on an open one.
  Vec3d origin;
  /// The cell's translations in quanta, lower triangular, and zero for an open axis.
  Matrix3 periods;
  Vec3d inverse_periods;
  /// These are the periods in whole quanta. Each component is off by at most half a quantum.
  Vec3i step_a, step_b, step_c;
  Vec3f size;
  /// The periodic axes come first: with two, z is open.
  std::int32_t periodic_axes;

  // Kernels measure float32 distances in units of the "reach", which is r_max plus half a bin.
  // Clamping a squared distance to 1 then sends all far pairs to the middle of one spare bin.

  /// This is the length of a quantum, in reaches. It is a power of two, so multiplying by it is
  /// exact.
  float quantum;
  /// A displacement between integer positions is at most this many reaches from the minimum image.
  float slack;
  /// r_max is this many reaches past half the cell's width, since `Cell::allows` tolerates a
  /// little.
  float overshoot;
  /// Two images of an atom are at least twice this many reaches apart.
  float half_period;
};

Brick make_brick(const FrameShape& frame, const Bins& bins);

/// Returns the extent along each of the brick's axes, in quanta, that can hold atoms of the frame.
Vec3d occupied_size(const Brick& brick, const FrameShape& frame);

/// Returns the image of `position` that lies in the brick.
GOFR_HD Vec3i quantise(Vec3f position, const Brick& brick) {
  Vec3d q = brick.rotation * vec_cast<double>(position) - brick.origin;
  q = multiply_add(-std::floor(q.z * brick.inverse_periods.z), brick.periods.c, q);
  q = multiply_add(-std::floor(q.y * brick.inverse_periods.y), brick.periods.b, q);
  q.x = std::fma(-std::floor(q.x * brick.inverse_periods.x), brick.periods.a.x, q.x);
  return vec_cast<std::int32_t>(Vec3d{std::rint(q.x), std::rint(q.y), std::rint(q.z)});
}

/// Returns a + n · b, modulo 2³². A shift may overflow on its way to a displacement that does not.
GOFR_HD Vec3i wrapping_add(Vec3i a, std::int32_t n, Vec3i b) {
  using Unsigned = std::uint32_t;
  return vec_cast<std::int32_t>(vec_cast<Unsigned>(a) +
                                static_cast<Unsigned>(n) * vec_cast<Unsigned>(b));
}

/// Adds `shift` to a position in the brick, and converts the sum from quanta to reaches.
GOFR_HD Vec3f local_position(Vec3i position, Vec3i shift, float quantum) {
  return quantum * vec_cast<float>(wrapping_add(position, 1, shift));
}

}  // namespace gofr::tiling
