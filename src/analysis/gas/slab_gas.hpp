// The pairs of an ideal gas that is uneven along one axis, in one frame.
#pragma once

#include <numbers>

#include "gofr/analysis/gas/shells.hpp"
#include "gofr/analysis/gas/slices.hpp"

namespace gofr {

/// Adds the pairs of a slab, if each site may be anywhere in its slice. `pairs_apart(j)` gives the
/// ordered pairs that lie j slices apart, plus those at −j. `room` takes 3 (reach + 1) numbers.
///
/// Two sites that lie d apart along the axis are within r with the chance π (r² − d²) / A. The
/// pairs' density over d is linear between whole numbers of slices. With Q(r) for its integral up
/// to r, a shell of thickness dr holds 2πr Q(r) dr / A pairs.
template <class Team, class PairsApart>
GOFR_HD void add_slab_gas(const Team& team, const CellAxis& axis, const PairsApart& pairs_apart,
                          double* room, const ShellSums& to) {
  const auto reach = static_cast<int>(axis.reach);
  const double h = axis.slice_width;
  const double per_length = 1 / h;
  double* density = room;
  double* closer = density + reach + 1;
  team.each(reach + 1, [&](int j) { density[j] = pairs_apart(j) * per_length; });
  team.each(1, [&](int) {
    double sum = closer[0] = 0;
    for (int j = 1; j <= reach; ++j) closer[j] = sum += h * (density[j - 1] + density[j]) / 2;
  });
  const auto integral = [=, ring = std::numbers::pi / (12 * axis.area)](int j, double t) {
    const double q = closer[j];
    const double rise = density[j] * t;
    const double bend = (density[j + 1] - density[j]) * per_length * t * t;
    return ring * t *
           (j * h * (24 * q + 12 * rise + 4 * bend) + t * (12 * q + 8 * rise + 3 * bend));
  };
  add_to_shells(team, h, reach, integral, closer + reach + 1, to);
}

/// Ordered pairs by the number of slices between their two sites, with every periodic image.
class SlicePairs {
 public:
  explicit SlicePairs(const CellAxis& axis) : axis_(axis), pairs_(2 * axis.reach + 1) {}

  /// Adds `times` all the pairs of two profiles, or one pair that is so many slices apart. A
  /// negative number takes pairs off.
  void add(const SliceProfile& a, const SliceProfile& b, double times);
  void add(std::int64_t apart, double times);

  [[nodiscard]] double in_one_slice() const { return pairs_[axis_.reach]; }

  void add_gas(const ShellSums& to) const;

 private:
  CellAxis axis_;
  /// The pairs within one slice are in the middle.
  std::vector<double> pairs_;
};

}  // namespace gofr
