// The definition of the answer: the bin that a pair of atoms belongs to.
//
// Every step is one correctly rounded float64 operation, so every processor gets the same bits,
// and every step is odd or even in b − a, so the order of the two atoms does not matter.
#pragma once

#include "gofr/core/bins.hpp"
#include "gofr/core/cell.hpp"

namespace gofr {

/// Applies the minimum-image convention to a displacement. The result is its shortest image
/// whenever that is within half the cell's smallest width, since each of its fractional coordinates
/// is then below one half.
GOFR_HD Vec3d nearest_image(Vec3d d, const Lattice& lattice) {
  const Vec3d fractional = lattice.reciprocal * d;
  d = multiply_add(-std::rint(fractional.x), lattice.vectors.a, d);
  d = multiply_add(-std::rint(fractional.y), lattice.vectors.b, d);
  return multiply_add(-std::rint(fractional.z), lattice.vectors.c, d);
}

/// Returns the displacement from `a` to the minimum image of `b`.
GOFR_HD Vec3d nearest_image(Vec3f a, Vec3f b, const Lattice& lattice) {
  return nearest_image(vec_cast<double>(b) - vec_cast<double>(a), lattice);
}

/// Returns the bin of a displacement, or `bins.count` if it is out of range.
GOFR_HD std::int32_t displacement_bin(Vec3d d, const Bins& bins) {
  const double place = std::fma(length(d), bins.scale, bins.offset);
  return static_cast<std::int32_t>(smaller<double>(place, bins.count));
}

/// Returns the bin of a pair, or `bins.count` if it is out of range.
GOFR_HD std::int32_t pair_bin(Vec3f a, Vec3f b, const Lattice& lattice, const Bins& bins) {
  return displacement_bin(nearest_image(a, b, lattice), bins);
}

/// Does the same for a kernel that has widened the positions to float64 ahead of its loop.
GOFR_HD std::int32_t widened_pair_bin(Vec3d a, Vec3d b, const Lattice& lattice, const Bins& bins) {
  return displacement_bin(nearest_image(b - a, lattice), bins);
}

}  // namespace gofr
