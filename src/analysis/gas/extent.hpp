// Finds the stretches of an axis that a group's gas fills, from the group's sites in each slice.
#pragma once

#include "gofr/analysis/gas/slices.hpp"

namespace gofr {

/// A stretch of an axis that some of a group's sites fill evenly.
struct AxisStretch {
  double start;
  double length;
  double sites;
};

/// One range has no more stretches than this, even with 2³¹ sites.
inline constexpr int most_stretches = 60;

/// A group's places along an axis in ascending order, as if each slice's were spread evenly through
/// it. On a periodic axis they start after the widest gap.
template <class SliceOf>
class SortedPlaces {
 public:
  /// Entry k of a profile is the slice `slice_of(k)`, which may be empty. `below` has the sites
  /// before each entry, and then all of them.
  GOFR_HD SortedPlaces(std::span<const std::int32_t> below, SliceOf slice_of, const CellAxis& axis)
      : below_(below), slice_of_(slice_of), axis_(axis) {
    if (axis.period == 0) return;
    std::int64_t last = slice_of(entry_of(size() - 1)) - axis.period;
    std::int64_t widest = -1;
    for (std::size_t k = 0; k + 1 < below.size(); ++k) {
      if (below[k + 1] == below[k]) continue;
      if (slice_of(k) - last > widest) skipped_ = below[k];
      widest = larger(widest, slice_of(k) - last);
      last = slice_of(k);
    }
  }

  [[nodiscard]] GOFR_HD std::int32_t size() const { return below_.back(); }

  GOFR_HD double operator[](std::int32_t rank) const {
    const bool is_turned = rank >= size() - skipped_;
    const std::int32_t own = is_turned ? rank - (size() - skipped_) : rank + skipped_;
    const std::size_t k = entry_of(own);
    const double within = (own - below_[k] + 0.5) / (below_[k + 1] - below_[k]);
    return (static_cast<double>(slice_of_(k)) + within) * axis_.slice_width +
           (is_turned ? axis_.width : 0);
  }

 private:
  /// A kernel cannot call std::upper_bound.
  [[nodiscard]] GOFR_HD std::size_t entry_of(std::int32_t site) const {
    std::size_t k = 0;
    for (std::size_t left = below_.size(); left > 1; left -= left / 2)
      k += below_[k + left / 2] <= site ? left / 2 : 0;
    return k;
  }

  std::span<const std::int32_t> below_;
  SliceOf slice_of_;
  const CellAxis& axis_;
  /// So many sites come before the gap.
  std::int32_t skipped_ = 0;
};

/// Writes the stretches of one range, which has `n` sites from rank `start` on, and returns their
/// number.
///
/// The outermost sites stay where they are, and the rest fill the room between them, which gives an
/// ideal gas its own pairs however few its sites are. Up to an eighth stay at each end, in groups
/// that double inwards. So whole molecules that jut out, or an atom that has left, add no room.
template <class Places>
GOFR_HD int find_stretches(const Places& places, int start, int n, const CellAxis& axis,
                           AxisStretch* stretches) {
  int outer = n > 1 ? 1 : 0;
  while (outer > 0 && 2 * outer <= n / 8) outer *= 2;
  const int edge = larger(outer, 1);
  const double spacing =
      (places[start + n - edge] - places[start + edge - 1]) / (n - 2 * outer + 1);
  int found = 0;
  const auto add = [&](int first, int last, int count) {
    const double low = places[start + first];
    const double high = places[start + last];
    const double sites = count;
    // A group that has its own ends reaches half a spacing past each.
    const double reach = last - first < count && count > 1 ? sites / (sites - 1) : 1;
    // A crystal's plane is spread out, or the gas would have the crystal's peaks.
    const double length =
        larger(reach * (high - low), larger(sites * spacing / 2, axis.slice_width / 8));
    stretches[found++] = {(low + high - length) / 2, length, sites};
  };
  add(edge - 1, n - edge, n - 2 * outer);
  for (int from = 0, to = 1; to <= outer; from = to, to *= 2) {
    add(from, to - 1, to - from);
    add(n - to, n - 1 - from, to - from);
  }
  return found;
}

/// Returns the stretches of a group that has any sites. They leave out up to so many clear gaps.
std::vector<AxisStretch> extent_of(const SliceProfile& group, const CellAxis& axis,
                                   std::size_t gaps);

}  // namespace gofr
