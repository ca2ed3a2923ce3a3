#include "gofr/analysis/gas/slab_gas.hpp"

#include <algorithm>

namespace gofr {
namespace {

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

// Each run of a's slices that lie within reach of each other gets a window on all the images of b.
void SlicePairs::add(const SliceProfile& a, const SliceProfile& b, double times) {
  const std::int64_t reach = axis_.reach;
  const auto is_gap = [&](std::int64_t one, std::int64_t next) { return next - one > 2 * reach; };
  std::vector<double> window;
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

void SlicePairs::add_gas(const ShellSums& to) const {
  std::vector<double> room(3 * (axis_.reach + 1));
  const double* middle = &pairs_[axis_.reach];
  add_slab_gas(OneThread(), axis_, [&](int j) { return middle[j] + middle[-j]; }, room.data(), to);
}

}  // namespace gofr
