// Finds a pair's bin in the few instructions that a GPU's pair loop can afford.
//
// Every pair is counted at once in the bin that is found. The few unsure ones are looked at again
// after the loop, and moved to their true bins. docs/development/exactness.md derives the bound.
#pragma once

#include "gofr/tiling/fixed_point_binner.hpp"

namespace gofr::tiling {

/// A tile atom a, as its terms in |a − b|² = |a|² − 2 a·b + |b|².
struct alignas(16) TileTerms {
  Vec3f minus_twice;
  float squared;
};

GOFR_HD float fused_squared(Vec3f v) {
  return std::fma(v.z, v.z, std::fma(v.y, v.y, v.x * v.x));
}

GOFR_HD TileTerms terms_of(Vec3f atom) {
  return {-2.0F * atom, fused_squared(atom)};
}

/// Returns all of |a − b|² but |b|², which is added last so that the earlier sums stay small.
GOFR_HD float without_b_squared(const TileTerms& a, Vec3f b) {
  const Vec3f twice = a.minus_twice;
  return std::fma(twice.z, b.z, std::fma(twice.y, b.y, std::fma(twice.x, b.x, a.squared)));
}

/// A place is a distance in bins, in fixed point, counted from `first_bin`. It is moved up by the
/// most that it can be wrong, so its bin is right unless its fraction is less than twice that.
/// Shorter distances, whose squares lose too much to rounding, all read as 0, which is unsure.
class QuickBinner {
 public:
  QuickBinner() = default;

  GOFR_HD QuickBinner(const TileBox& box, const Brick& brick, const Bins& bins)
      : first_bin_(bins.count) {
    const float scale = bins_per_reach(bins);
    const auto offset = static_cast<float>(bins.offset);
    // A distance r can be wrong by this much over r. Trusting shorter ones than `shortest` would
    // widen the doubt about all others by more than 0.004 bins.
    const float cancelled = 7.5F * roundoff * box.radius * box.radius;
    const float shortest = clamped(cancelled * scale / 0.004F, 0.08F, 1.0F);
    const auto first = smaller(static_cast<std::int32_t>(shortest * scale) + 2, bins.count);
    const float nearest = (static_cast<float>(first) - offset) / scale;
    const float error =
        1.07F * (larger(5 * roundoff + cancelled, 5 * roundoff * nearest + cancelled / nearest) +
                 8 * roundoff * box.radius + brick.slack + brick.overshoot);

    std::uint32_t fraction_bits = 23;
    while (fraction_bits > 0 && 1 << (24 - fraction_bits) <= bins.count) --fraction_bits;
    const std::uint32_t one = 1U << fraction_bits;
    // The place is rounded to the last bit. With an offset, so are the scale and the offset.
    const float doubt = error * scale * static_cast<float>(one) + (bins.offset > 0 ? 1.75F : 0.75F);
    if (!(16 * doubt <= static_cast<float>(one) && 32 * error <= nearest)) return;
    const auto margin = static_cast<std::uint32_t>(doubt);
    std::uint32_t width = 1;
    while (width <= 2 * margin) width *= 2;

    first_bin_ = first;
    scale_ = static_cast<std::int32_t>(std::rint((bins.count + 0.5 - bins.offset) * one));
    offset_ = static_cast<std::int32_t>(std::rint((bins.offset - first) * one) + margin);
    sure_ = one - width;
    shift_ = fraction_bits;
  }

  /// A pair beyond one reach is read as if it were there, in the middle of the spare bin.
  [[nodiscard]] GOFR_HD std::uint32_t place(const TileTerms& a, Vec3f b, float b_squared) const {
    const float sum = without_b_squared(a, b);
#ifdef GOFR_ON_NVIDIA
    // These three instructions do the same as the code below, but no portable model can ask for
    // them. Clamps are free, the root is good to one ulp, and a float below 2⁻¹²⁵ has the bits of a
    // whole number.
    if (GOFR_ON_NVIDIA) {
      std::uint32_t place = 0;
      asm("{ .reg .b32 r, b, s, o; mov.b32 r, %1; mov.b32 b, %2; mov.b32 s, %3; mov.b32 o, %4;"
          "  add.rn.sat.f32 r, r, b; sqrt.approx.ftz.f32 r, r; fma.rn.sat.f32 r, r, s, o;"
          "  mov.b32 %0, r; }"
          : "=r"(place)
          : "r"(bits_of(sum)), "r"(bits_of(b_squared)), "r"(tiny(scale_)), "r"(tiny(offset_)));
      return place;
    }
#endif
#ifdef GOFR_ON_AMD
    const float r = __builtin_amdgcn_sqrtf(clamped(sum + b_squared, 0.0F, 1.0F));
#else
    const float r = std::sqrt(clamped(sum + b_squared, 0.0F, 1.0F));
#endif
    const float place = std::fma(r, static_cast<float>(scale_), static_cast<float>(offset_));
    return static_cast<std::uint32_t>(std::rint(larger(place, 0.0F)));
  }

  /// Tells whether float32 can tell the bins apart. If it cannot, every place is unsure.
  [[nodiscard]] GOFR_HD bool resolves() const { return sure_ != 0; }

  /// Returns zero if the place is unsure.
  [[nodiscard]] GOFR_HD std::uint32_t sureness(std::uint32_t place) const { return place & sure_; }

  [[nodiscard]] GOFR_HD std::int32_t bin(std::uint32_t place) const {
    return first_bin_ + static_cast<std::int32_t>(whole_bins(place));
  }

  // These are the two terms of `bin`. A loop saves an instruction by adding the first to its
  // histogram once.
  [[nodiscard]] GOFR_HD std::int32_t first_bin() const { return first_bin_; }
  [[nodiscard]] GOFR_HD std::uint32_t whole_bins(std::uint32_t place) const {
    return place >> shift_;
  }

 private:
  /// Returns the bits of the float n · 2⁻¹⁴⁹.
  GOFR_HD static std::uint32_t tiny(std::int32_t n) { return n < 0 ? 1U << 31U | -n : n; }

  // Where float32 cannot tell bins apart, the defaults put every pair in the spare bin, unsure.
  std::int32_t first_bin_ = 0;
  std::int32_t scale_ = 0;
  std::int32_t offset_ = 0;
  /// A place is sure if its fraction has at least one of these bits.
  std::uint32_t sure_ = 0;
  std::uint32_t shift_ = 0;
};

}  // namespace gofr::tiling
