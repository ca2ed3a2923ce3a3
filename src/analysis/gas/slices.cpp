#include "gofr/analysis/gas/slices.hpp"

#include <algorithm>
#include <bit>

#include "gofr/core/widest_vectors.hpp"

namespace gofr {
namespace {

// A slice is this many times thinner than the range. Slicing blurs a profile by about that much.
constexpr double slices_in_range = 256;

/// Rounds down. Unlike a cast, this can be vectorised on every processor: the sum's last place is
/// 1, so its low bits are the integer's.
std::int64_t slice_at(double place) {
  constexpr double shift = 0x1.8p52;
  return std::bit_cast<std::int64_t>(std::floor(clamped(place, -0x1p50, 0x1p50)) + shift) -
         std::bit_cast<std::int64_t>(shift);
}

/// std::ranges::minmax branches on each pair of values, which random places make slow.
GOFR_FMA_CLONES std::pair<std::int64_t, std::int64_t> ends_of(
    std::span<const std::int64_t> slices) {
  std::int64_t low = slices.front();
  std::int64_t high = low;
  for (const std::int64_t slice : slices) {
    low = smaller(low, slice);
    high = larger(high, slice);
  }
  return {low, high};
}

}  // namespace

CellAxes axes_of(const Cell& cell, double rmax) {
  const Matrix3 rows = make_lattice({cell.vectors}).reciprocal;
  const double volume = cell.volume();
  const auto axis = [&](Vec3d row, Vec3d vector, bool is_periodic) -> CellAxis {
    const double width = 1 / length(row);
    const std::int64_t period = is_periodic ? slice_at(width / rmax * slices_in_range) + 1 : 0;
    const double slice = is_periodic ? width / static_cast<double>(period) : rmax / slices_in_range;
    return {row,   1 / width * vector,        width, volume / width, period,
            slice, slice_at(rmax / slice) + 1};
  };
  const auto& [a, b, c] = cell.vectors;
  return {axis(rows.a, a, cell.periodic[0]), axis(rows.b, b, cell.periodic[1]),
          axis(rows.c, c, cell.periodic[2])};
}

Slices slices_of(std::span<const Vec3f> sites, const CellAxis& axis) {
  Slices slices(sites.size());
  with_widest_vectors([&](auto) GOFR_INLINED {
    std::ranges::transform(sites, slices.begin(),
                           [=](Vec3f site) { return slice_at(axis.place(site)); });
  });
  return slices;
}

SliceProfile::SliceProfile(std::span<const std::int64_t> of_sites) {
  if (of_sites.empty()) return;
  if (const auto [low, high] = ends_of(of_sites); high - low < 8 * std::ssize(of_sites)) {
    std::vector<std::int32_t> numbers(high - low + 1);
    for (const std::int64_t slice : of_sites) ++numbers[slice - low];
    slices.resize(numbers.size());
    sites.resize(numbers.size());
    std::size_t filled = 0;
    for (std::int64_t slice = low; slice <= high; ++slice) {
      slices[filled] = slice;
      sites[filled] = numbers[slice - low];
      filled += numbers[slice - low] > 0 ? 1 : 0;
    }
    slices.resize(filled);
    sites.resize(filled);
    return;
  }
  // Sorting serves a few sites, and a site that has flown far along an open axis.
  Slices sorted(of_sites.begin(), of_sites.end());
  std::ranges::sort(sorted);
  for (auto from = sorted.begin(), to = from; from != sorted.end(); from = to) {
    to = std::upper_bound(from, sorted.end(), *from);
    slices.push_back(*from);
    sites.push_back(static_cast<double>(to - from));
  }
}

}  // namespace gofr
