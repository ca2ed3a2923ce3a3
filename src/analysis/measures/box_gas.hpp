// The pairs of an ideal gas that is confined along two or three axes, in one frame.
#pragma once

#include "gofr/analysis/measures/confined_gas.hpp"

namespace gofr {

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
