// The loop that turns squared distances into counts.
//
// Highway includes this file once for each instruction set, hence the unusual guard.
#if defined(GOFR_SIMD_COUNTING_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef GOFR_SIMD_COUNTING_INL
#undef GOFR_SIMD_COUNTING_INL
#else
#define GOFR_SIMD_COUNTING_INL
#endif

#include <bit>

#include "columns.hpp"
#include "gofr/core/vectors-inl.hpp"
#include "sort.hpp"

HWY_BEFORE_NAMESPACE();
namespace gofr::backends::simd::HWY_NAMESPACE {

using namespace vectors::HWY_NAMESPACE;
static_assert(hn::MaxLanes(Floats()) <= max_lanes);

/// Scalable vectors can be narrower than their maximum, but have four floats at least.
inline constexpr std::size_t fewest_lanes = std::min<std::size_t>(4, hn::MaxLanes(Floats()));

/// The unsure pairs of a row.
struct UnsurePlaces {
  /// A note holds a vector's place in the row, and below that a bit for each lane that is unsure.
  std::array<std::uint32_t, row_room / fewest_lanes> notes;
  std::size_t size = 0;

  template <class Visit>
  HWY_INLINE void for_each(const Visit& visit) const {
    for (const std::uint32_t note : std::span(notes).first(size)) {
      for (std::uint32_t bits = note & 0xFFFFU; bits != 0; bits &= bits - 1) {
        visit((note >> max_lanes) + std::countr_zero(bits));
      }
    }
  }
};

/// Counts a row of `size` squared distances, given as their bits, and overwrites it. Those that are
/// unsure go to bin `spare` and into `unsure`.
///
/// Stores leave a core in order, so increments stall behind a bin that is still being worked out.
/// Each turn therefore does one step for each of five vectors, none of which has to wait.
HWY_INLINE void count_squares(std::int32_t* row, std::size_t size, const tiling::Bracket& bracket,
                              std::int32_t spare, std::uint32_t* histogram, UnsurePlaces& unsure) {
  const Floats floats;
  const Ints ints;
  const std::size_t lanes = hn::Lanes(floats);
  // One reach is the middle of the spare bin, and so never unsure.
  std::fill_n(row + size, row_padding, std::bit_cast<std::int32_t>(1.0F));
  // Adding the bias rounds to the nearest whole number, so half a bin less rounds down.
  const auto bias = hn::Set(floats, 0x1.8p23F);
  const auto low_scale = hn::Set(floats, bracket.low_scale);
  const auto high_scale = hn::Set(floats, bracket.high_scale);
  const auto low_offset = hn::Set(floats, bracket.low_offset - 0.5F);
  const auto high_offset = hn::Set(floats, bracket.high_offset - 0.5F);
  std::size_t notes = 0;
  const auto find_bins = [&](auto r, std::size_t at) HWY_ATTR {
    const auto low = hn::BitCast(ints, hn::Add(hn::MulAdd(r, low_scale, low_offset), bias));
    const auto high = hn::BitCast(ints, hn::Add(hn::MulAdd(r, high_scale, high_offset), bias));
    const auto differ = hn::Ne(low, high);
    const std::uint32_t bits = bits_of(ints, differ);
    unsure.notes[notes] = static_cast<std::uint32_t>(at) << max_lanes | bits;
    notes += bits != 0 ? 1 : 0;
    return hn::IfThenElse(differ, hn::Set(ints, spare), hn::Sub(low, hn::BitCast(ints, bias)));
  };

  const auto load = [&](std::size_t at)
                        HWY_ATTR { return hn::BitCast(floats, hn::Load(ints, row + at)); };
  auto bins = find_bins(hn::Sqrt(load(0)), 0);
  auto root = hn::Sqrt(load(lanes));
  auto next_root = hn::Sqrt(load(2 * lanes));
  auto squares = load(3 * lanes);
  const auto turn = [&](std::size_t at) HWY_ATTR {
    hn::Store(bins, ints, row + at);
    bins = find_bins(root, at + lanes);
    root = next_root;
    next_root = hn::Sqrt(squares);
    squares = load(at + 4 * lanes);
  };
  const auto increment = [&](std::size_t at) HWY_ATTR {
    HWY_UNROLL(16)
    for (std::size_t k = 0; k < lanes; ++k) ++histogram[static_cast<std::uint32_t>(row[at + k])];
  };
  const std::size_t lead = std::min(4 * max_lanes, hwy::RoundUpTo(size, lanes));
  std::size_t at = 0;
  for (; at < lead; at += lanes) turn(at);
  for (; at < size; at += lanes) {
    turn(at);
    increment(at - lead);
  }
  for (std::size_t rest = at - lead; rest < at; rest += lanes) increment(rest);
  unsure.size = notes;
}

}  // namespace gofr::backends::simd::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
