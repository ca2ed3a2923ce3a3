// Cuts space into parallel slices, for a profile across a slab. The host and a device share it.
#pragma once

#include "gofr/core/batch.hpp"

namespace gofr {

struct Slicer {
  /// This turns a position into widths of the cell.
  Vec3d row;
  /// It is 1 if those are to be wrapped, and else 0.
  double wraps;
  double slices_in_width;

  /// Returns a site's place, in slices.
  [[nodiscard]] GOFR_HD double place(Vec3f site) const {
    const double widths = dot(row, vec_cast<double>(site));
    return (widths - wraps * std::floor(widths)) * slices_in_width;
  }
};

/// Asks how many of some sites lie in each slice, from `first` on.
struct SlicedSites {
  AtomRange sites;
  Slicer slicer;
  double first;
  /// The numbers go here. There must be one for every slice that a site may be in.
  AtomRange numbers;
};

}  // namespace gofr
