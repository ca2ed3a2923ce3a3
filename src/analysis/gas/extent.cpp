#include "gofr/analysis/gas/extent.hpp"

#include <algorithm>
#include <numeric>

namespace gofr {
namespace {

/// Returns the ranks that follow the widest gaps, and then the number of sites. A gap counts only
/// if it is twice as wide as any that is left, so it is seldom one of chance or of a crystal.
std::vector<std::int32_t> ends_of_ranges(const auto& places, std::size_t gaps) {
  std::vector<std::pair<double, std::int32_t>> steps;
  for (std::int32_t rank = 1; gaps > 0 && rank < places.size(); ++rank)
    steps.emplace_back(places[rank] - places[rank - 1], rank);
  gaps = std::min(gaps, steps.size() / 2);
  std::vector<std::pair<double, std::int32_t>> widest(gaps + 1);
  std::ranges::partial_sort_copy(steps, widest, std::greater());
  std::vector ends{places.size()};
  for (const auto& [width, rank] : widest) {
    if (width > 2 * widest.back().first) ends.push_back(rank);
  }
  std::ranges::sort(ends);
  return ends;
}

}  // namespace

std::vector<AxisStretch> extent_of(const SliceProfile& group, const CellAxis& axis,
                                   std::size_t gaps) {
  std::vector<std::int32_t> below(group.sites.size() + 1);
  std::transform_inclusive_scan(group.sites.begin(), group.sites.end(), below.begin() + 1,
                                std::plus(), [](double n) { return static_cast<std::int32_t>(n); });
  const SortedPlaces places(below, [&](std::size_t k) { return group.slices[k]; }, axis);
  std::vector<AxisStretch> extent;
  std::int32_t start = 0;
  for (const std::int32_t end : ends_of_ranges(places, gaps)) {
    const std::size_t known = extent.size();
    extent.resize(known + most_stretches);
    extent.resize(known + find_stretches(places, start, end - start, axis, &extent[known]));
    start = end;
  }
  return extent;
}

}  // namespace gofr
