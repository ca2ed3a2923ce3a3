// S(q), as the transform of a g that tends to 1.
#pragma once

#include "gofr/curves/curves.hpp"
#include "gofr/curves/fourier.hpp"

namespace gofr {

/// Ashcroft and Langreth's, which tends to 1 for one set and to 0 for two without overlap.
class StructureFactor {
 public:
  explicit StructureFactor(const Geometry& geometry);

  /// At each of `wave_numbers`. The densities are those of `sums`.
  [[nodiscard]] Curve operator()(const Curve& g, const RdfSums& sums) const;

 private:
  Geometry geometry_;
  /// How many shells are taken as one, and the edges between those.
  std::int32_t pooled_;
  Progression edges_;
  Progression q_;
  FourierSum sum_;
};

}  // namespace gofr
