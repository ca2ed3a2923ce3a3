// Finds a pair's bin from float32 positions, for kernels in which each lane works alone.
#pragma once

#include "gofr/tiling/precision.hpp"
#include "gofr/tiling/vendor.hpp"

namespace gofr::tiling {

/// A position relative to a tile's centre, in reaches.
struct alignas(16) LocalAtom {
  Vec3f position;
  std::int32_t source;
};

/// A candidate that is out of range of every atom, to fill a block with.
GOFR_HD LocalAtom padding() {
  return {{1e12F, 0, 0}, 0};
}

/// std::bit_cast, for device compilers.
GOFR_HD std::uint32_t bits_of(float value) {
  std::uint32_t bits = 0;
  __builtin_memcpy(&bits, &value, sizeof bits);
  return bits;
}

struct BinEstimate {
  /// It is the spare bin, `bins.count`, if the pair is out of range or unsure.
  std::int32_t bin;
  /// The top bit is set if the pair is unsure. One instruction shifts that into a mask.
  std::uint32_t mark;
};

/// A bracket in fixed point. Adding a power of two to the bracket's high end leaves the bin and its
/// fraction in the mantissa, which spares a GPU two slow conversions to integer. The low end is in
/// the same bin unless the fraction is less than the bracket's width.
class FixedPointBinner {
 public:
  FixedPointBinner() = default;

  GOFR_HD FixedPointBinner(const Bracket& bracket, const Bins& bins)
      : marked_spare_(mark + 4 * bins.count) {
    if (!bracket.resolves) return;
    std::uint32_t whole_bits = 1;
    while ((1 << whole_bits) <= bins.count) ++whole_bits;
    const auto power = static_cast<float>(1 << whole_bits);
    const float ulp = power * 0x1p-23F;
    // The margins are in ulps. Each has one more for the rounding of the sum, and is itself rounded
    // up.
    const float above = std::floor(bracket.high_offset / ulp) + 2;
    const float below =
        std::floor((bracket.high_scale - bracket.low_scale - bracket.low_offset) / ulp) + 2;
    scale_ = bracket.high_scale;
    offset_ = power + above * ulp;
    spread_ = 1U << (9 + whole_bits);
    shift_ = 21 - whole_bits;
    whole_ = 4 * ((1U << whole_bits) - 1);
    marked_spare_ = mark + (4 * bins.count << shift_);
    unsure_ = static_cast<std::uint32_t>(above + below) * spread_ - 1;
  }

  /// `distance` comes from a root good to one ulp. A pair beyond one reach is read as if it were
  /// there, in the middle of the spare bin.
  [[nodiscard]] GOFR_HD BinEstimate read(float distance) const {
    return from_high_end(smaller(distance, 1.0F) * scale_ + offset_);
  }

  /// Does the same, but on NVIDIA with two instructions that no portable model can ask for: a clamp
  /// that is part of a multiply-add, and a root good to one ulp. The exact root takes eight.
  [[nodiscard]] GOFR_HD BinEstimate read_quickly(Vec3f apart) const {
#ifdef GOFR_COMPILES_PTX
    float root;
    asm("fma.rn.sat.f32 %0, %1, %1, %2; sqrt.approx.ftz.f32 %0, %0;"
        : "=f"(root)
        : "f"(apart.z), "f"(std::fma(apart.y, apart.y, apart.x * apart.x)));
    return from_high_end(std::fma(root, scale_, offset_));
#else
    return read(std::sqrt(squared(apart)));
#endif
  }

 private:
  static constexpr std::uint32_t mark = 1U << 31U;

  [[nodiscard]] GOFR_HD BinEstimate from_high_end(float high) const {
    const std::uint32_t bits = bits_of(high);
    const std::uint32_t marked = bits * spread_ <= unsure_ ? marked_spare_ : bits;
    return {static_cast<std::int32_t>((marked >> shift_ & whole_) / 4), marked};
  }

  // The defaults make every pair unsure.
  float scale_ = 1;
  float offset_ = 0;
  /// Multiplying by this leaves the fraction alone, in all 32 bits.
  std::uint32_t spread_ = 0;
  /// The largest fraction that is unsure.
  std::uint32_t unsure_ = 0;
  /// This shift and mask leave four times the bin, which is its address in a histogram.
  std::uint32_t shift_ = 0;
  std::uint32_t whole_ = ~mark;
  /// Stands in for the bits of an unsure pair.
  std::uint32_t marked_spare_ = 0;
};

}  // namespace gofr::tiling
