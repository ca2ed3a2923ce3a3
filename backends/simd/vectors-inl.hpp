// The vector types of the sweep, and the few operations that it adds to Highway's.
//
// Highway includes this file once for each instruction set, hence the unusual guard.
#if defined(GOFR_SIMD_VECTORS_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef GOFR_SIMD_VECTORS_INL
#undef GOFR_SIMD_VECTORS_INL
#else
#define GOFR_SIMD_VECTORS_INL
#endif

#include <hwy/highway.h>

#include <array>
#include <cstring>

#include "sort.hpp"

HWY_BEFORE_NAMESPACE();
namespace gofr::backends::simd::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;
using Floats = hn::CappedTag<float, max_lanes>;
using Ints = hn::RebindToSigned<Floats>;

template <class Vector>
HWY_INLINE Vector sum_of_squares(Vector x, Vector y, Vector z) {
  return hn::MulAdd(z, z, hn::MulAdd(y, y, hn::Mul(x, x)));
}

/// Returns a mask as one bit a lane.
template <class Tag, class Mask>
HWY_INLINE std::uint32_t bits_of(Tag tag, Mask mask) {
  std::array<std::uint8_t, 8> bytes{};
  if (hn::StoreMaskBits(tag, mask, bytes.data()) == 1) return bytes[0];
  std::uint16_t bits = 0;
  std::memcpy(&bits, bytes.data(), sizeof bits);
  return bits;
}

/// This table has the lanes that each mask of eight bits keeps.
inline constexpr auto kept_lanes = [] {
  std::array<std::array<std::uint8_t, 8>, 256> table{};
  for (std::size_t bits = 0; bits < table.size(); ++bits) {
    std::size_t kept = 0;
    for (std::uint8_t lane = 0; lane < 8; ++lane) {
      if ((bits >> lane & 1U) != 0) table[bits][kept++] = lane;
    }
  }
  return table;
}();

/// Highway 1.0's Compress is not used for these: it copies its table to the stack at every call,
/// at ten times the cost.
inline constexpr bool packs_by_table = hn::MaxLanes(Floats()) == 4 || hn::MaxLanes(Floats()) == 8;

template <class Tag>
HWY_INLINE auto mask_of(Tag tag, std::uint32_t bits) {
  std::array<std::uint8_t, 8> bytes{};
  const auto low = static_cast<std::uint16_t>(bits);
  std::memcpy(bytes.data(), &low, sizeof low);
  return hn::LoadMaskBits(tag, bytes.data());
}

/// Returns the numbers of the lanes whose bit in `keep` is set, and then others.
template <class Tag = Ints>
HWY_INLINE auto lanes_in(std::uint32_t keep) {
  if constexpr (packs_by_table) {
    return hn::PromoteTo(Tag(),
                         hn::LoadU(hn::Rebind<std::uint8_t, Tag>(), kept_lanes[keep].data()));
  } else {
    return hn::Compress(hn::Iota(Tag(), 0), mask_of(Tag(), keep));
  }
}

/// Stores a whole vector: those `lanes` of `values`.
template <class Vector, class Lanes, class T>
HWY_INLINE void store_lanes(Vector values, Lanes lanes, T* to) {
  const hn::Rebind<T, Floats> tag;
  hn::StoreU(hn::TableLookupLanes(values, hn::IndicesFromVec(tag, lanes)), tag, to);
}

/// Does the same as `store_lanes(values, lanes_in(keep), to)`.
template <class Vector, class T>
HWY_INLINE void store_packed(Vector values, std::uint32_t keep, T* to) {
  const hn::Rebind<T, Floats> tag;
  if constexpr (packs_by_table) {
    store_lanes(values, lanes_in(keep), to);
  } else {
    // CompressStore is one microcoded instruction on Zen 4, and many times slower than these two.
    hn::StoreU(hn::Compress(values, mask_of(tag, keep)), tag, to);
  }
}

}  // namespace gofr::backends::simd::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
