// The probability density of the step along one axis, from a point of one box to one of another.
#pragma once

#include "gofr/analysis/gas/extent.hpp"

namespace gofr {

/// It has no constructor, so that it can lie in a GPU's shared memory.
struct StepDensity {
  using Stretches = std::span<const AxisStretch>;

  /// The steps are tabulated at so many places to either side.
  static constexpr int places = 128;

  /// Without stretches, the gas is even. If both are the same memory, no site pairs with itself.
  GOFR_HD void find(Stretches from, Stretches to, const CellAxis& axis, double rmax) {
    steepest = 0;
    reach = 0;
    for (double& value : table) value = from.empty() ? 1 / axis.width : 0;
    const double pairs =
        for_each_pair(from, to, axis, rmax, [&](double length, AxisStretch other, double) {
          reach = larger(reach, larger(length - other.start, other.start + other.length));
        });
    reach = reach > 0 ? smaller(reach, rmax) : rmax;
    if (!from.empty()) tabulate(from, to, axis, rmax, pairs);
  }

  GOFR_HD void make_symmetric() {
    for (int j = 0; j < places; ++j)
      table[j] = table[2 * places - j] = (table[j] + table[2 * places - j]) / 2;
  }

  /// Returns the length over which the density changes.
  [[nodiscard]] GOFR_HD double width() const {
    double highest = 0;
    for (const double value : table) highest = larger(highest, value);
    return smaller<double>(1 / highest,
                           steepest > 0 ? larger(reach, highest / steepest) : INFINITY);
  }

  /// `step` is in units of the table's own, and must lie within the table.
  [[nodiscard]] GOFR_HD double at(double step) const {
    const double place = step + places;
    const auto j = static_cast<int>(place);
    return table[j] + (place - j) * (table[j + 1] - table[j]);
  }

  /// No step that is in range is longer.
  double reach;
  double steepest;
  /// Its last entry is spare.
  std::array<double, 2 * places + 2> table;

 private:
  /// Visits the pairs of stretches that are in range: the first's length, the second as seen from
  /// the first's start, and the pairs of their sites. It returns all the pairs of sites.
  template <class Visit>
  GOFR_HD static double for_each_pair(Stretches from, Stretches to, const CellAxis& axis,
                                      double rmax, const Visit& visit) {
    const int most = axis.period > 0 ? static_cast<int>(rmax / axis.width) + 2 : 0;
    double all = 0;
    for (const AxisStretch& a : from) {
      for (const AxisStretch& b : to) {
        const double pairs = a.sites * (b.sites - (&a == &b ? 1 : 0));
        all += pairs;
        for (int image = -most; image <= most && pairs > 0; ++image) {
          const double start = b.start + image * axis.width - a.start;
          if (start - a.length <= rmax && start + b.length >= -rmax)
            visit(a.length, AxisStretch{start, b.length, b.sites}, pairs);
        }
      }
    }
    return all;
  }

  /// Each pair of stretches adds a trapezoid, which is four bends in a straight line. The table
  /// holds the bends at first.
  GOFR_HD void tabulate(Stretches from, Stretches to, const CellAxis& axis, double rmax,
                        double all_pairs) {
    const double per_length = places / reach;
    double value = 0;
    const auto bend = [&](double place, double by) {
      const double inside = clamped(place, 0.0, 2.0 * places);
      const auto j = static_cast<int>(inside);
      value += by * larger(-place, 0.0);
      table[j] += by * (j + 1 - inside);
      table[j + 1] += by * (inside - j);
    };
    for_each_pair(from, to, axis, rmax, [&](double length, AxisStretch b, double pairs) {
      // A stretch that is shorter than a step could fall between two.
      const double one = larger(length * per_length, 1.0);
      const double other = larger(b.length * per_length, 1.0);
      const double middle = (b.start + (b.length - length) / 2) * per_length + places;
      const double slope = pairs * per_length / (all_pairs * one * other);
      bend(middle - (one + other) / 2, slope);
      bend(middle - (one - other) / 2, -slope);
      bend(middle + (one - other) / 2, -slope);
      bend(middle + (one + other) / 2, slope);
    });
    // Where the bends cancel, rounding leaves far less than this.
    const double nothing = 1e-12 * per_length;
    double slope = 0;
    for (int j = 0; j <= 2 * places; ++j) {
      slope += table[j];
      table[j] = value > nothing ? value : 0;
      value += slope;
      steepest = larger(steepest, std::fabs(slope) * per_length);
    }
    table.back() = 0;
  }
};

}  // namespace gofr
