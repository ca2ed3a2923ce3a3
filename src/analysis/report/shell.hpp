// Finds the first coordination shell of an RDF, unless noise could explain it.
#pragma once

#include "gofr/analysis/report/estimate.hpp"

namespace gofr {

struct Shell {
  /// The centre of the first peak's highest bin, and g there.
  double peak_r;
  double peak_g;
  /// The upper edge of the lowest bin after it, and g there.
  double minimum_r;
  double minimum_g;
  /// n at `minimum_r`, and its standard error or NaN. The error includes the uncertainty of the
  /// minimum's place.
  double coordination;
  double coordination_error;
};

/// What the search must know of a measure.
struct ShellRule {
  /// Returns the counts that an ideal gas would have in the shells from one up to another.
  std::function<double(std::int32_t from, std::int32_t to)> ideal;
  /// The peak is the highest bin of this curve.
  Curve height;
  /// The pairs of an atom with itself that bin 0 holds.
  std::uint64_t self_pairs = 0;
};

/// Returns the whole of the first shell that has pairs beyond r_min. Returns nothing unless g has a
/// peak and a minimum after it that both stand out from the counting noise.
std::optional<Shell> first_shell(const RdfSums& sums, const Estimate& g, const Estimate& n,
                                 const ShellRule& rule, const Geometry& geometry);

}  // namespace gofr
