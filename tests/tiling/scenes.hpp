// One frame with its bins, in every kind of cell that the tiling has to handle.
#pragma once

#include <algorithm>

#include "gofr/core/pair_bin.hpp"
#include "gofr/tiling/brick.hpp"
#include "support/systems.hpp"

namespace gofr::test {

struct Scene {
  BatchBuffer buffer;

  [[nodiscard]] Batch batch() const { return buffer.view(); }
  [[nodiscard]] tiling::Brick brick() const {
    return tiling::make_brick(batch().frames[0], batch().bins);
  }
  /// In the unit of the positions.
  [[nodiscard]] double reach() const { return batch().bins.rmax + batch().bins.width() / 2; }
};

/// Two groups, of `atoms` and half as many, as the pairs (0, 0) and (0, 1). The seeds go through
/// skewed cells, open axes, unwrapped atoms, ranges up to half the cell, and bins with an offset.
inline Scene random_scene(int seed, int atoms) {
  Random random(seed);
  Cell cell = random.cell();
  const double half_width = cell.largest_rmax();
  if (seed % 3 == 0) {
    for (bool& periodic : cell.periodic) periodic = random.whole(0, 1) == 0;
  }
  const double rmax = seed % 2 == 0 ? std::min(cell.largest_rmax(), 4 * half_width)
                                    : half_width * random.between(0.2, 1);
  const double rmin = seed % 5 == 0 ? rmax * random.between(0, 0.7) : 0;
  const Bins bins = Bins::with_range(rmin, rmax, random.whole(1, seed % 7 == 0 ? 3 : 3000));
  const int images = std::array{0, 0, 1, 1000}[random.whole(0, 3)];
  const Frame frame{cell, {random.gas(cell, atoms, images), random.gas(cell, atoms / 2, images)}};
  return {make_batch(bins, {frame}, {{0, 0}, {0, 1}})};
}

/// What is left of `v` after taking off whole rows of a lower triangular matrix, which may be zero.
inline Vec3d without_periods(Vec3d v, const Matrix3& periods) {
  if (periods.c.z > 0) v = multiply_add(-std::rint(v.z / periods.c.z), periods.c, v);
  if (periods.b.y > 0) v = multiply_add(-std::rint(v.y / periods.b.y), periods.b, v);
  if (periods.a.x > 0) v = multiply_add(-std::rint(v.x / periods.a.x), periods.a, v);
  return v;
}

}  // namespace gofr::test
