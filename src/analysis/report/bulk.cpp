#include "gofr/analysis/report/bulk.hpp"

#include <cmath>
#include <numbers>

#include "gofr/input/selection/selection.hpp"

namespace gofr {
namespace {

// Coordination shells may add this times (spacing / r_max)³, which is about seven neighbours.
constexpr double room_for_shells = 4;

/// Returns the neighbours that were found and those expected, over the half of the range that
/// starts at the share `from`. The weight sin² is smooth, so that a crystal's shells average out.
std::pair<double, double> over_half(const DensityProfile& profile, const Geometry& geometry,
                                    double from) {
  double found = 0;
  double expected = 0;
  for (std::int32_t k = 0; k < geometry.size(); ++k) {
    const double x = 2 * (geometry.centre(k) / geometry.bins().rmax - from);
    if (x <= 0 || x >= 1) continue;
    const double weight = std::pow(std::sin(std::numbers::pi * x), 2);
    found += weight * profile.found[k];
    expected += weight * profile.measures[k] * profile.density;
  }
  return {found, expected};
}

}  // namespace

std::optional<std::string> lack_in_selection(const Spec& spec, const std::string& sel,
                                             const RdfSums& sums) {
  const bool is_lone_atom = spec.images() == Images::minimum && sums.is_like() &&
                            sums.sel_atoms <= sums.frames &&
                            sums.counts == Counts(sums.counts.size());
  if (sums.ref_atoms == 0 || sums.sel_atoms == 0 || is_lone_atom) return no_pairs;
  // The labels of partials and of two arrays are not among the selections that were typed.
  const bool is_typed = std::ranges::count(spec.sel, sel) > 0;
  if (depends_on_position(parse_selection(is_typed ? sel : spec.ref), spec.plane))
    return "the neighbours are chosen by their position, so they do not fill the cell";
  return std::nullopt;
}

std::optional<std::string> lack_in_profile(const DensityProfile& profile,
                                           const Geometry& geometry) {
  if (profile.is_isolated)
    return "next to no neighbours lie beyond the range, so they have no bulk";
  const auto [found, expected] = over_half(profile, geometry, 0.5);
  if (!(expected > 0)) return std::nullopt;
  const double ratio = found / expected;
  const double in_range =
      profile.density * std::pow(geometry.bins().rmax, geometry.is_planar() ? 2 : 3);
  const double noise = std::sqrt(2 * std::max(ratio, 1.0) / expected + 2 / profile.sample);
  if (std::abs(ratio - 1) <=
      most_unevenness + room_for_shells / in_range + unevenness_significance * noise)
    return std::nullopt;
  if (profile.excuses && ratio < 1) {
    const auto [middle, middle_expected] = over_half(profile, geometry, 0.25);
    if (profile.excuses(ratio, middle / middle_expected)) return std::nullopt;
  }
  return fmt::format(
      "the density in the outer half of the range is {:.2f} times that beyond it, so the {}", ratio,
      not_even);
}

void warn_of_lack_of_bulk(const Result& result, BulkRule rule, const char* curve,
                          const Warn& warn) {
  for (std::size_t i = 0; i < result.rdfs.size(); ++i) {
    const RdfLabels& labels = result.rdfs[i];
    const std::optional<std::string> lack = rule(result, labels.sel, result.total(i));
    if (!lack || lack == no_pairs) continue;
    std::string place;
    for (const auto& [axis, label] : labels.axes) place += fmt::format(" in {} {}", axis, label);
    return warn(compose("{} of {} around {}{} is missing: {}", curve, quote(labels.sel),
                        quote(labels.ref), place, *lack));
  }
}

}  // namespace gofr
