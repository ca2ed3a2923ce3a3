// The inner loops: a lane's candidates against up to 32 atoms of a tile, which all lanes read
// alike.
//
// Each loop counts every pair at once, and returns a flag for those that may be in the wrong bin.
// They differ in their arithmetic: the fewer instructions, the fewer pairs a loop is accurate for.
// Unrolled any further, they no longer fit the instruction cache together.
#pragma once

#include "gofr/tiling/unsure.hpp"
#include "histogram.cuh"
#include "instructions.cuh"

namespace gofr::backends::gpu {

/// A lane holds this many candidates in registers, so each load of a tile atom serves as many
/// pairs.
inline constexpr int rows = 4;

struct HeldCandidate {
  Vec3f position;
  float squared;
  /// In a wide histogram, a pair's bins start at the sum of its two atoms' offsets.
  int offset;
};

using PairFlags = tiling::UnsureFlags<rows>;

__device__ inline Vec3f displacement(const tiling::TileTerms& a, Vec3f b) {
  return b + 0.5F * a.minus_twice;
}

template <bool Bundled>
struct PairLoops {
  /// One more than `size` can be read, since the loops read an atom ahead.
  const tiling::TileTerms* atoms;
  const std::uint16_t* offsets;
  int size;
  SharedHistogram histogram;

  /// Takes ten instructions a pair. It is for candidates so far from the tile that the distance's
  /// error is a small share of it. The clamp to one reach is free.
  __device__ PairFlags distant(const HeldCandidate (&b)[rows], float low_scale,
                               float high_scale) const {
    const SharedHistogram bins = histogram.from(-bias_bits).in_a_register();
    unsigned biased[rows] = {};
    tiling::TileTerms ahead = atoms[0];
#pragma unroll 4
    for (int i = 0; i < size; ++i) {
      const tiling::TileTerms a = ahead;
      ahead = atoms[i + 1];
      const int a_offset = offset_of(i);
#pragma unroll
      for (int k = 0; k < rows; ++k) {
        const float squared = tiling::without_b_squared(a, b[k].position) + b[k].squared;
        const float r = quick_sqrt(__saturatef(squared));
        const float low = floor_product_plus(r, low_scale, bias);
        record(bins.from(a_offset + b[k].offset), low, floor_product_plus(r, high_scale, -low),
               biased[k]);
      }
    }
    PairFlags flags;
    for (int k = 0; k < rows; ++k) flags.set(k, without_bias(biased[k]));
    return flags;
  }

  /// Takes eleven instructions a pair. It is for any candidates of a tile whose binner resolves.
  __device__ PairFlags by_binner(const HeldCandidate (&b)[rows], tiling::QuickBinner binner) const {
    const SharedHistogram bins = histogram.from(binner.first_bin()).in_a_register();
    PairFlags flags;
    unsigned flag = tiling::first_flag(size);
    tiling::TileTerms ahead = atoms[0];
#pragma unroll 4
    for (int i = 0; i < size; ++i, flag >>= 1U) {
      const tiling::TileTerms a = ahead;
      ahead = atoms[i + 1];
      const int a_offset = offset_of(i);
      unsigned places[rows];
#pragma unroll
      for (int k = 0; k < rows; ++k) places[k] = binner.place(a, b[k].position, b[k].squared);
#pragma unroll
      for (int k = 0; k < rows; ++k) {
        bins.from(a_offset + b[k].offset).add(binner.whole_bins(places[k]), 1);
        flags.note(k, flag, binner.sureness(places[k]));
      }
    }
    return flags;
  }

  /// Differences lose nothing to rounding, however large the tile. This loop takes one candidate,
  /// and pairs it with only the first `partners`.
  __device__ PairFlags by_differences(const HeldCandidate& b, int partners,
                                      tiling::Bracket bracket) const {
    const SharedHistogram bins = histogram.from(-bias_bits).in_a_register();
    unsigned biased = 0;
#pragma unroll 4
    for (int i = 0; i < size; ++i) {
      const float squared = __saturatef(tiling::squared(displacement(atoms[i], b.position)));
      const float r = i < partners ? quick_sqrt(squared) : 1;
      const float low = floor_product_plus(bracket.low(r), 1, bias);
      record(bins.from(offset_of(i) + b.offset), low, floor_product_plus(bracket.high(r), 1, -low),
             biased);
    }
    PairFlags flags;
    flags.set(0, without_bias(biased));
    return flags;
  }

 private:
  /// Adding this to a float below 2²² leaves its whole part in the low bits.
  static constexpr float bias = 0x1.8p23F;
  static constexpr int bias_bits = 0x4b400000;

  __device__ int offset_of(int atom) const { return Bundled ? offsets[atom] : 0; }

  /// A pair's estimates come as `low`, which is bias + ⌊low estimate⌋, and as `spread`, which is
  /// −bias, or one more if the high estimate is in the next bin. All its bits are added to the
  /// flags.
  __device__ static void record(const SharedHistogram& bins, float low, float spread,
                                unsigned& flags) {
    bins.add(__float_as_uint(low), 1);
    flags = 2 * flags + __float_as_uint(spread);
  }

  /// Takes the bias out of the flags, which leaves one bit a pair.
  __device__ unsigned without_bias(unsigned flags) const {
    return (bias_bits | 1U << 31U) * (~0U >> (32 - size)) - flags;
  }
};

}  // namespace gofr::backends::gpu
