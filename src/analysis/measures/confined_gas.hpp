// The pairs of an ideal gas that is confined to a slab or to a box, in one frame.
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

/// A stretch of an axis that some of a group's sites fill evenly.
struct AxisStretch {
  double start;
  double length;
  double sites;
};

/// For each of a cell's axes, the stretches of a group's gas. An even axis has none.
using GasBox = std::array<std::vector<AxisStretch>, 3>;

/// Returns the stretches of a group that has any sites. They leave out up to so many clear gaps.
std::vector<AxisStretch> extent_of(const SliceProfile& group, const CellAxis& axis,
                                   std::size_t gaps);

/// Returns the chance for each shell that it holds a pair of one site from each box. If the two are
/// one object, no site pairs with itself.
Curve chance_by_shell(const GasBox& a, const GasBox& b, const Cell& cell, const Geometry& geometry);

}  // namespace gofr
