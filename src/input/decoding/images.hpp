// The arithmetic of periodic images beyond the minimum one, which the host shares with a GPU.
#pragma once

#include "gofr/core/pair_bin.hpp"

namespace gofr {

/// Adds whole cell vectors to a displacement. No shift leaves it as it is, and the opposite pair
/// gets the opposite displacement, bit for bit.
GOFR_HD Vec3d shifted(Vec3d d, Vec3d shift, const Lattice& lattice) {
  d = multiply_add(shift.x, lattice.vectors.a, d);
  d = multiply_add(shift.y, lattice.vectors.b, d);
  return multiply_add(shift.z, lattice.vectors.c, d);
}

/// A pair of one group that is counted once belongs to the end that has the lower x, y and z. Tells
/// whether that is `from`, given the displacement to an image of `to`.
GOFR_HD bool is_forward(Vec3d d, std::int32_t from, std::int32_t to) {
  if (d.x != 0) return d.x > 0;
  if (d.y != 0) return d.y > 0;
  return d.z != 0 ? d.z > 0 : to > from;
}

}  // namespace gofr
