// Drops the atoms of a halo that are out of range of a tile's box.
#pragma once

#include "gofr/tiling/grid.hpp"
#include "gofr/tiling/quick_binner.hpp"

namespace gofr::tiling {

GOFR_HD Vec3f magnitudes(Vec3f v) {
  return {std::fabs(v.x), std::fabs(v.y), std::fabs(v.z)};
}

#ifdef GOFR_ON_NVIDIA
/// Clamps to [0, 1].
GOFR_HD float saturated(float value) {
  std::uint32_t bits = bits_of(value);
  asm("{ .reg .b32 v; mov.b32 v, %0; cvt.sat.f32.f32 v, v; mov.b32 %0, v; }" : "+r"(bits));
  __builtin_memcpy(&value, &bits, sizeof bits);
  return value;
}
#endif

/// Turns the sorted atoms of a halo into a tile's candidates.
struct HaloFilter {
  Vec3f half_box;
  float quantum;
  float cutoff_squared;

  /// Returns a sorted atom as the tile sees it under a run's shift.
  [[nodiscard]] GOFR_HD LocalAtom local(SortedAtom atom, Vec3i shift) const {
    return {local_position(atom.position, shift, quantum), atom.source};
  }

  [[nodiscard]] GOFR_HD bool reaches(const LocalAtom& candidate) const {
    const Vec3f d = magnitudes(candidate.position) - half_box;
#ifdef GOFR_ON_NVIDIA
    // The gap to the box is clamped on both sides, which costs no instruction.
    if (GOFR_ON_NVIDIA) {
      return fused_squared({saturated(d.x), saturated(d.y), saturated(d.z)}) <= cutoff_squared;
    }
#endif
    // The gap to the box needs no comparison: d + |d| is 2d if d is positive, and 0 if not.
    return squared(d + magnitudes(d)) <= 4 * cutoff_squared;
  }
};

}  // namespace gofr::tiling
