// Highway compiles this file once for each instruction set.
#include "prefilter.hpp"

#include <algorithm>
#include <bit>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "prefilter.cpp"
#include <hwy/foreach_target.h>  // Must come before highway.h.
#include <hwy/highway.h>

#include "gofr/core/vectors-inl.hpp"
#include "sort.hpp"

HWY_BEFORE_NAMESPACE();
namespace gofr::backends::simd::HWY_NAMESPACE {

using namespace vectors::HWY_NAMESPACE;

float find_steps(std::span<const Vec3f> atoms, const Vec3<Vec3f>& to_steps, Steps* out) {
  const Floats floats;
  const Ints ints;
  const std::size_t lanes = hn::Lanes(floats);
  const Vec3<Vec3f> rows = to_steps;
  std::array<Vec3f, max_lanes> last{};
  auto largest = hn::Zero(floats);
  for (std::size_t j = 0; j < atoms.size(); j += lanes) {
    const Vec3f* from = &atoms[j];
    if (j + lanes > atoms.size()) {
      std::ranges::copy(atoms.subspan(j), last.begin());
      from = last.data();
    }
    auto x = hn::Zero(floats);
    auto y = x;
    auto z = x;
    hn::LoadInterleaved3(floats, &from->x, x, y, z);
    largest = hn::Max(hn::Max(largest, hn::Abs(x)), hn::Max(hn::Abs(y), hn::Abs(z)));
    const auto along = [&](Vec3f row) HWY_ATTR {
      const auto steps =
          hn::MulAdd(z, hn::Set(floats, row.z),
                     hn::MulAdd(y, hn::Set(floats, row.y), hn::Mul(x, hn::Set(floats, row.x))));
      // The sum is a whole number, whose low bits are those of the nearest step.
      const auto whole = hn::BitCast(ints, hn::Add(steps, hn::Set(floats, 0x1.8p23F)));
      return hn::And(whole, hn::Set(ints, steps_per_period - 1));
    };
    const auto higher = hn::Or(hn::ShiftLeft<bits_per_axis>(along(rows.y)),
                               hn::ShiftLeft<2 * bits_per_axis>(along(rows.z)));
    hn::StoreU(hn::Or(hn::Or(along(rows.x), higher), hn::Set(ints, guards)), ints, out + j);
  }
  return hn::GetLane(hn::MaxOfLanes(floats, largest));
}

std::size_t list_near(std::span<const Steps> atoms, Steps centre, Vec3i reach, std::int32_t first,
                      std::int32_t* out) {
  const Ints ints;
  const std::size_t lanes = hn::Lanes(ints);
  const auto corner = hn::Set(ints, (centre - pack(reach)) & coordinates);
  // Adding this to an atom's steps from the box's corner carries if the atom is outside the box.
  const auto outside = hn::Set(
      ints, coordinates - pack(lower_corner(2 * reach, (steps_per_period - 1) * Vec3i{1, 1, 1})));
  auto indices = hn::Iota(ints, first);
  std::size_t size = 0;
  for (std::size_t j = 0; j < atoms.size(); j += lanes) {
    const auto way =
        hn::And(hn::Sub(hn::LoadU(ints, &atoms[j]), corner), hn::Set(ints, coordinates));
    const auto carries = hn::And(hn::Add(way, outside), hn::Set(ints, guards));
    const std::uint32_t keep = bits_of(ints, hn::Eq(carries, hn::Zero(ints)));
    store_packed(indices, keep, out + size);
    size += std::popcount(keep);
    indices = hn::Add(indices, hn::Set(ints, static_cast<std::int32_t>(lanes)));
  }
  while (size > 0 && out[size - 1] - first >= std::ssize(atoms)) --size;
  return size;
}

}  // namespace gofr::backends::simd::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace gofr::backends::simd {

HWY_EXPORT(find_steps);
HWY_EXPORT(list_near);

float find_steps(std::span<const Vec3f> atoms, const Vec3<Vec3f>& to_steps, Steps* out) {
  return HWY_DYNAMIC_DISPATCH(find_steps)(atoms, to_steps, out);
}

std::size_t list_near(std::span<const Steps> atoms, Steps centre, Vec3i reach, std::int32_t first,
                      std::int32_t* out) {
  return HWY_DYNAMIC_DISPATCH(list_near)(atoms, centre, reach, first, out);
}

}  // namespace gofr::backends::simd
#endif
