// Decides whether the neighbours fill the cell evenly, which the integrals of g and S(q)
// presuppose. docs/definitions.md states the rule.
#pragma once

#include "gofr/analysis/report/estimate.hpp"

namespace gofr {

inline constexpr const char* no_pairs = "there are no pairs";
/// A reason ends in this if the measured density shows it.
inline constexpr const char* not_even = "neighbours do not fill the cell evenly on this scale";

/// A bulk's density may differ from place to place by this share, and by so many standard
/// deviations of the noise.
inline constexpr double most_unevenness = 0.05;
inline constexpr double unevenness_significance = 5;

/// The neighbours' density by distance, and the density far away that it is compared with.
struct DensityProfile {
  /// The neighbours in each shell and the shell's volume, both summed over centres and frames.
  Curve found;
  Curve measures;
  /// The density far away, and the number of neighbours that it was measured from.
  double density = 0;
  double sample = 0;
  /// Whether next to no neighbours lie beyond the range.
  bool is_isolated = false;
  /// Whether a low density is allowed, given its ratio to `density` in the outer half of the range
  /// and in the middle half. A solute that takes up room is such a case.
  std::function<bool(double outer, double middle)> excuses;
};

/// Says why the neighbours `sel` are no bulk, or returns nothing if they are one.
using BulkRule = std::optional<std::string> (*)(const Result&, const std::string& sel,
                                                const RdfSums&);

/// The first half of every rule: the neighbours must exist, and must not be chosen by position.
std::optional<std::string> lack_in_selection(const Spec& spec, const std::string& sel,
                                             const RdfSums& sums);

/// The second half: the measured density must level off at the density far away.
std::optional<std::string> lack_in_profile(const DensityProfile& profile, const Geometry& geometry);

/// Warns once that a curve which the options ask for is missing.
void warn_of_lack_of_bulk(const Result& result, BulkRule rule, const char* curve, const Warn& warn);

}  // namespace gofr
