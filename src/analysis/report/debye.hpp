// The scattering of a cluster, as Debye's sum over its pairs. It needs no volume and no window.
#pragma once

#include "gofr/analysis/report/structure_factor.hpp"

namespace gofr {

class DebyeSum {
 public:
  explicit DebyeSum(const Spec& spec);

  /// Returns Σ sin(q r) / (q r) at each of `wave_numbers`. The sum is over all ordered pairs,
  /// excluded or not, and each lies at the centre of its bin.
  [[nodiscard]] Curve operator()(const RdfSums& sums) const;

  /// Returns Ashcroft and Langreth's S(q), as StructureFactor does for a bulk.
  [[nodiscard]] Curve structure_factor(const RdfSums& sums) const;

 private:
  Geometry geometry_;
  Curve q_;
  /// It leaves out the first shell, which r = 0 may cut short.
  FourierSum sum_;
};

}  // namespace gofr
