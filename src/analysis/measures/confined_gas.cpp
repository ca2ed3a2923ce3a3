#include "gofr/analysis/measures/confined_gas.hpp"

#include <bit>
#include <cmath>
#include <numbers>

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

// A block of so many sums stays in registers while all the rows pass by.
constexpr std::size_t block_of_sums = 32;

/// Adds `times` the sum over the rows i of weights[i] · window[slices[i] − slices[0] + k] to each
/// sums[k]. The window must have a block to spare.
GOFR_FMA_CLONES void add_correlation(std::span<const std::int64_t> slices, const double* weights,
                                     const double* window, double times, std::span<double> sums) {
  for (std::size_t k = 0; k < sums.size(); k += block_of_sums) {
    std::array<double, block_of_sums> block{};
    for (std::size_t i = 0; i < slices.size(); ++i) {
      // Without a branch, GCC 12 interleaves two rows and loads their values one by one.
      const double weight = weights[i];
      if (weight == 0) continue;
      const double* row = window + (slices[i] - slices[0]) + k;
      for (std::size_t j = 0; j < block_of_sums; ++j) block[j] += weight * row[j];
    }
    for (std::size_t j = k; j < std::min(k + block_of_sums, sums.size()); ++j)
      sums[j] += times * block[j - k];
  }
}

/// Calls `visit` with each shift by whole periods that may bring a slice of the cell within reach.
void for_each_image(const CellAxis& axis, const auto& visit) {
  std::int64_t most = axis.period > 0 ? 1 : 0;
  if (axis.period > 0 && axis.reach >= axis.period) most += axis.reach / axis.period;
  for (std::int64_t image = -most; image <= most; ++image) visit(image * axis.period);
}

}  // namespace

CellAxis::CellAxis(const Cell& cell, std::size_t k, double rmax) {
  const Matrix3 rows = make_lattice({cell.vectors}).reciprocal;
  const Vec3d row = std::array{rows.a, rows.b, rows.c}[k];
  width = 1 / length(row);
  normal = width * row;
  area = cell.volume() / width;
  period = cell.periodic[k] ? slice_at(width / rmax * slices_in_range) + 1 : 0;
  slice_width = period > 0 ? width / static_cast<double>(period) : rmax / slices_in_range;
  reach = slice_at(rmax / slice_width) + 1;
}

Slices slices_of(std::span<const Vec3f> sites, const CellAxis& axis) {
  Slices slices(sites.size());
  with_widest_vectors([&, slicer = axis.slicer()](auto) GOFR_INLINED {
    std::ranges::transform(sites, slices.begin(),
                           [=](Vec3f site) { return slice_at(slicer.place(site)); });
  });
  return slices;
}

SliceProfile::SliceProfile(std::int64_t first, std::span<const std::int32_t> numbers)
    : slices(numbers.size()), sites(numbers.size()) {
  std::size_t filled = 0;
  for (std::size_t k = 0; k < numbers.size(); ++k) {
    slices[filled] = first + static_cast<std::int64_t>(k);
    sites[filled] = numbers[k];
    filled += numbers[k] > 0 ? 1 : 0;
  }
  slices.resize(filled);
  sites.resize(filled);
}

SliceProfile::SliceProfile(std::span<const std::int64_t> of_sites) {
  if (of_sites.empty()) return;
  if (const auto [low, high] = ends_of(of_sites); high - low < 8 * std::ssize(of_sites)) {
    std::vector<std::int32_t> numbers(high - low + 1);
    for (const std::int64_t slice : of_sites) ++numbers[slice - low];
    *this = {low, numbers};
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

// Each run of a's slices that lie within reach of each other gets a window on all the images of b.
void SlicePairs::add(const SliceProfile& a, const SliceProfile& b, double times) {
  const std::int64_t reach = axis_.reach;
  const auto is_gap = [&](std::int64_t one, std::int64_t next) { return next - one > 2 * reach; };
  Curve window;
  for (auto from = a.slices.begin(), to = from; from != a.slices.end(); from = to) {
    to = std::min(std::adjacent_find(from, a.slices.end(), is_gap), a.slices.end() - 1) + 1;
    window.assign(to[-1] - *from + pairs_.size() + block_of_sums, 0);
    for_each_image(axis_, [&](std::int64_t shift) {
      const std::int64_t lowest = *from + shift - reach;
      auto j = std::ranges::lower_bound(b.slices, lowest) - b.slices.begin();
      for (; j < std::ssize(b.slices) && b.slices[j] <= to[-1] + shift + reach; ++j)
        window[b.slices[j] - lowest] += b.sites[j];
    });
    const auto add_steps = [&](std::size_t first, std::size_t count, double weight) {
      add_correlation({from, to}, &a.sites[from - a.slices.begin()], &window[first], weight,
                      std::span(pairs_).subspan(first, count));
    };
    if (&a != &b) {
      add_steps(0, pairs_.size(), times);
      continue;
    }
    // Nothing tells a step from its opposite, and within one group there are as many of each.
    add_steps(reach, 1, times);
    add_steps(reach + 1, reach, 2 * times);
  }
}

void SlicePairs::add(std::int64_t apart, double times) {
  for_each_image(axis_, [&](std::int64_t shift) {
    if (std::abs(apart - shift) <= axis_.reach) pairs_[axis_.reach + apart - shift] += times;
  });
}

// The pairs' density over d is linear between whole numbers of slices. With Q(r) for its integral
// up to r, a shell of thickness dr holds 2πr Q(r) dr / A pairs.
Curve SlicePairs::by_shell(const Geometry& geometry) const {
  const double h = axis_.slice_width;
  Curve density(axis_.reach + 1);
  Curve closer(density.size());
  for (std::int64_t j = 0; j <= axis_.reach; ++j) {
    density[j] = (pairs_[axis_.reach + j] + pairs_[axis_.reach - j]) / h;
    if (j > 0) closer[j] = closer[j - 1] + h * (density[j - 1] + density[j]) / 2;
  }
  return over_shells(geometry, h, axis_.reach, [&](std::size_t j, double t) {
    const double q = closer[j];
    const double rise = density[j] * t;
    const double bend = (density[j + 1] - density[j]) / h * t * t;
    return 2 * std::numbers::pi / axis_.area * t *
           (static_cast<double>(j) * h * (q + rise / 2 + bend / 6) +
            t * (q / 2 + rise / 3 + bend / 8));
  });
}

}  // namespace gofr
