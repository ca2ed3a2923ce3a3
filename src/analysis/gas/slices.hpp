// Cuts a frame into thin slices along each of its cell's axes.
#pragma once

#include <span>
#include <vector>

#include "gofr/core/cell.hpp"

namespace gofr {

/// The direction across one pair of a cell's faces, cut into slices far thinner than the range.
struct CellAxis {
  /// Returns a site's place, in slices.
  [[nodiscard]] GOFR_HD double place(Vec3f site) const {
    const double widths = dot(row, vec_cast<double>(site));
    return (widths - (period > 0 ? 1.0 : 0.0) * std::floor(widths)) * (width / slice_width);
  }

  /// This turns a position into widths of the cell.
  Vec3d row;
  /// A unit step across the faces moves a point by this much along the cell's vector.
  Vec3d edge;
  /// The distance between the two faces, and their area.
  double width;
  double area;
  /// The slices in one period, or 0 if the axis is open.
  std::int64_t period;
  double slice_width;
  /// Sites that are more slices apart than this are out of range.
  std::int64_t reach;
};

using CellAxes = std::array<CellAxis, 3>;
CellAxes axes_of(const Cell& cell, double rmax);

using Slices = std::vector<std::int64_t>;

/// Returns the slice of each site.
Slices slices_of(std::span<const Vec3f> sites, const CellAxis& axis);

/// The slices that hold some of a group's sites, in ascending order, and how many each holds.
struct SliceProfile {
  explicit SliceProfile(std::span<const std::int64_t> of_sites);

  Slices slices;
  std::vector<double> sites;
};

}  // namespace gofr
