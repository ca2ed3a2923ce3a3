// Cuts a frame into thin slices along an axis, and finds from them the pairs of a slab's ideal gas.
#pragma once

#include "gofr/analysis/report/estimate.hpp"
#include "gofr/analysis/results/confinement.hpp"
#include "gofr/input/decoding/slicer.hpp"

namespace gofr {

/// The direction across one pair of a cell's faces, cut into slices far thinner than the range.
struct CellAxis {
  CellAxis(const Cell& cell, std::size_t k, double rmax);

  [[nodiscard]] Slicer slicer() const {
    return {1 / width * normal, period > 0 ? 1.0 : 0.0, width / slice_width};
  }

  Vec3d normal;
  /// The distance between the two faces, and their area.
  double width;
  double area;
  /// The slices in one period, or 0 if the axis is open.
  std::int64_t period;
  double slice_width;
  /// Sites that are more slices apart than this are out of range.
  std::int64_t reach;
};

using Slices = std::vector<std::int64_t>;

/// Returns the slice of each site.
Slices slices_of(std::span<const Vec3f> sites, const CellAxis& axis);

/// The slices that hold some of a group's sites, in ascending order, and how many each holds.
struct SliceProfile {
  explicit SliceProfile(std::span<const std::int64_t> of_sites);
  /// `numbers` has the sites in each slice from `first` on.
  SliceProfile(std::int64_t first, std::span<const std::int32_t> numbers);

  Slices slices;
  Curve sites;
};

/// Ordered pairs by the number of slices between their two sites, with every periodic image.
class SlicePairs {
 public:
  explicit SlicePairs(const CellAxis& axis) : axis_(axis), pairs_(2 * axis.reach + 1) {}

  /// Adds `times` all the pairs of two profiles, or one pair that is so many slices apart. A
  /// negative number takes pairs off.
  void add(const SliceProfile& a, const SliceProfile& b, double times);
  void add(std::int64_t apart, double times);

  [[nodiscard]] double in_one_slice() const { return pairs_[axis_.reach]; }

  /// Returns the pairs in each shell, if each site may be anywhere in its slice. Two sites that lie
  /// d apart along the axis are then within r with the chance π (r² − d²) / A.
  [[nodiscard]] Curve by_shell(const Geometry& geometry) const;

 private:
  CellAxis axis_;
  /// The pairs within one slice are in the middle.
  Curve pairs_;
};

/// Integrates over each shell a function of r that comes in pieces of equal length, and is 0 beyond
/// them. `integral(j, t)` is its integral over the first t of piece j.
Curve over_shells(const Geometry& geometry, double step, std::size_t pieces, const auto& integral) {
  Curve shells(geometry.size());
  std::size_t j = 0;
  double taken = 0;
  for (std::int32_t k = 0; k < geometry.size(); ++k) {
    double sum = -taken;
    const double edge = geometry.edge(k + 1);
    for (; j < pieces && static_cast<double>(j + 1) * step <= edge; ++j) sum += integral(j, step);
    taken = j < pieces ? integral(j, edge - static_cast<double>(j) * step) : 0;
    shells[k] = std::max(0.0, sum + taken);
  }
  return shells;
}

}  // namespace gofr
