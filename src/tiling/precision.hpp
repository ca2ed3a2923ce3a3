// How far a float32 distance can be from `pair_bin`'s, and how a pair in doubt is settled.
//
// A kernel brackets each distance between a low and a high estimate. If both fall in one bin, that
// is `pair_bin`'s bin. Otherwise the pair is unsure, and `settle` decides it in float64.
// docs/development/exactness.md derives the constants. Lengths are in reaches (brick.hpp).
#pragma once

#include "gofr/core/pair_bin.hpp"
#include "gofr/tiling/brick.hpp"

namespace gofr::tiling {

/// The largest relative error of one float32 rounding.
inline constexpr float roundoff = 0x1p-24F;

/// The bounding box of a tile. Kernels work in coordinates relative to its centre.
struct TileBox {
  Vec3i centre;
  /// Half the box's sides, and half its diagonal.
  Vec3f half;
  float radius;

  /// Returns the shift that makes a position in the brick relative to the centre.
  [[nodiscard]] GOFR_HD Vec3i shift() const { return wrapping_add({}, -1, centre); }
};

GOFR_HD float squared(Vec3f v) {
  return v.x * v.x + v.y * v.y + v.z * v.z;
}

GOFR_HD TileBox make_box(Vec3i low, Vec3i high, const Brick& brick) {
  const Vec3i sides = high - low;
  const Vec3i centre = low + Vec3i{sides.x / 2, sides.y / 2, sides.z / 2};
  const Vec3f half = brick.quantum * vec_cast<float>(high - centre);
  return {centre, half, std::sqrt(squared(half)) * (1 + 4 * roundoff)};
}

GOFR_HD float bins_per_reach(const Bins& bins) {
  return static_cast<float>(bins.count) + (0.5F - static_cast<float>(bins.offset));
}

GOFR_HD float rmax_in_reaches(const Bins& bins) {
  return (static_cast<float>(bins.count) - static_cast<float>(bins.offset)) / bins_per_reach(bins);
}

/// Brackets a distance r that was computed from three differences, their squares and a root good
/// to one ulp: in bins, the true one is above `r · low_scale + low_offset` and below
/// `r · high_scale + high_offset`.
struct Bracket {
  float low_scale;
  float high_scale;
  float low_offset;
  float high_offset;
  /// A pair or a candidate whose computed squared distance or gap is above this is out of range.
  float cutoff_squared;
  /// It is false if the bracket is too wide to tell bins apart. Every pair within the cutoff is
  /// then unsure.
  bool resolves;

  [[nodiscard]] GOFR_HD float low(float r) const { return r * low_scale + low_offset; }
  [[nodiscard]] GOFR_HD float high(float r) const { return r * high_scale + high_offset; }
};

GOFR_HD Bracket make_bracket(const TileBox& box, const Brick& brick, const Bins& bins) {
  // The roundoffs are 1 for the coordinates, 1 for their differences, 1.5 for squares and sums, 2
  // for the root, 1 for the scale, and 2 for the product and a margin.
  constexpr float relative = 9 * roundoff;
  // A bracket narrower than this many bins holds one edge at most, with room to spare.
  constexpr float widest = 0.125F;
  const float absolute = 2.5F * roundoff * box.radius + 1.25F * (brick.slack + brick.overshoot);
  const float scale = bins_per_reach(bins);
  const float cutoff = (rmax_in_reaches(bins) + 2 * absolute) * (1 + 2 * relative);
  const auto offset = static_cast<float>(bins.offset);
  // With an offset, the scale is no longer exact, and the offset and its sums are rounded too.
  const float margin = scale * absolute + (offset > 0 ? roundoff * (scale + 5) : 0);
  return {scale - scale * relative, scale + scale * relative, offset - margin,
          offset + margin,          cutoff * cutoff,          scale * relative + margin < widest};
}

/// Bounds the relative error of a distance that is computed as √(|a|² − 2 a·b + |b|²), in that
/// order, and is scaled to bins. Here a is any atom of a tile, and b a candidate at least 1 /
/// `inverse_gap` from it. The error grows as the gap shrinks, so this shorter form suits only
/// distant candidates.
GOFR_HD float expanded_form_error(float inverse_gap, float tile_radius, float slack) {
  const float ratio = tile_radius * inverse_gap;
  // The last factor covers the rounding of the gap and of this bound itself.
  return (roundoff * (7 + ratio * (8 + 7.5F * ratio)) + slack * inverse_gap) * 1.03125F;
}

/// A kernel needs this much of a frame to settle a pair.
struct TiledFrame {
  Lattice lattice;
  Brick brick;
};

/// Returns the bin of an unsure pair, or `bins.count` if it is not to be counted. `local` is b − a
/// as the kernel met them. At r_max = L/2 a kernel can meet a pair under two images, and only the
/// minimum image that `pair_bin` uses counts.
GOFR_HD std::int32_t settle(Vec3f a, Vec3f b, Vec3f local, const TiledFrame& frame,
                            const Bins& bins) {
  const Brick& brick = frame.brick;
  const Vec3d nearest = nearest_image(a, b, frame.lattice);
  const Vec3f expected = brick.quantum * vec_cast<float>(brick.rotation * nearest);
  const bool same_image = squared(expected - local) < brick.half_period * brick.half_period;
  return same_image ? displacement_bin(nearest, bins) : bins.count;
}

}  // namespace gofr::tiling
