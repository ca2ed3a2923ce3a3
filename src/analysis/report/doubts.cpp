#include "gofr/analysis/report/doubts.hpp"

#include <cmath>

#include "gofr/analysis/report/bulk.hpp"
#include "gofr/analysis/report/closed_cell.hpp"
#include "gofr/analysis/report/structure_factor.hpp"
#include "gofr/analysis/report/total.hpp"
#include "gofr/analysis/results/compatibility.hpp"

namespace gofr {
namespace {

// An intensity that is below 0 by less than this share of its limit at high q is as good as 0.
constexpr double tolerance = 0.01;
// Below this ⟨f⟩² / ⟨f²⟩, the total swings ten times as far as the intensity does.
constexpr double low_contrast = 0.1;

Message ripple_remedy(const Spec& spec) {
  return compose("ripples from ending the range at r_max, or noise, make that; use {}a longer {}{}",
                 spec.lorch ? Message() : option("lorch") + " or ", option("rmax"),
                 spec.all_images || spec.plane
                     ? Message()
                     : compose(", which {} allows in a small cell", option("all_images")));
}

void warn_of_like_pairs(const Result& result, const Warn& warn) {
  const StructureFactor transform(result.spec);
  for (std::size_t i = 0; i < result.rdfs.size(); ++i) {
    const RdfSums sums = result.total(i);
    if (!sums.is_like() || lack_of_bulk(result, result.rdfs[i].sel, sums)) continue;
    const Curve s = transform(ClosedCell(result.spec, sums, Pairs::all).g(sums), sums);
    const auto lowest = std::ranges::min_element(s);
    if (*lowest >= -tolerance) continue;
    return warn(compose("S(q) of {} with itself is {:.2g} at q = {:.3g}, but cannot be below 0: {}",
                        quote(result.rdfs[i].ref), *lowest,
                        wave_numbers(result.spec)[lowest - s.begin()], ripple_remedy(result.spec)));
  }
}

/// Warns once that the curve which the options ask for is missing.
void warn_of_lack_of_bulk(const Result& result, const char* curve, const Warn& warn) {
  for (std::size_t i = 0; i < result.rdfs.size(); ++i) {
    const RdfLabels& labels = result.rdfs[i];
    const std::optional<std::string> lack = lack_of_bulk(result, labels.sel, result.total(i));
    if (!lack || lack == no_pairs) continue;
    std::string place;
    for (const auto& [axis, label] : labels.axes) place += fmt::format(" in {} {}", axis, label);
    return warn(compose("{} of {} around {}{} is missing: {}", curve, quote(labels.sel),
                        quote(labels.ref), place, *lack));
  }
}

/// Returns whether it is missing, or has an impossible value.
bool warn_of_total(const Result& result, const Warn& warn) {
  const Total total = derive_total(result);
  if (!total.missing.empty()) {
    warn(compose("the total S(Q) and G(r) are missing: {}", total.missing.at("s")));
    return true;
  }
  if (total.by_mean_square) {
    warn("the mean scattering length is next to 0, so the total is divided by <f²>, not by <f>²");
  } else if (total.contrast < low_contrast) {
    warn(
        compose("the scattering lengths nearly cancel, so dividing by <f>² makes the total swing "
                "{:.0f} times as far as the intensity does",
                1 / total.contrast));
  }
  for (std::size_t j = 0; j < total.floor.size(); ++j) {
    if (total.s.value[j] >= total.floor[j] - tolerance * (1 - total.floor[j])) continue;
    warn(compose("the total S(Q) is {:.2g} at Q = {:.3g}, but cannot be below {:.2g}: {}",
                 total.s.value[j], wave_numbers(result.spec)[j],
                 std::abs(total.floor[j]) < 1e-9 ? 0 : total.floor[j], ripple_remedy(result.spec)));
    return true;
  }
  return false;
}

// Counting into a bin and taking g as constant there each damp a wave by sinc(qΔ / 2).
void warn_of_wide_bins(double qmax, double width, const Warn& warn) {
  const double x = qmax * width / 2;
  if (x < 0.5) return;
  warn(compose("bins of {:.3g} damp S(q) − 1 by {:.0f}% at q = {:g}; count with {} for 2%", width,
               100 * (1 - std::pow(std::sin(x) / x, 2)), qmax,
               option("bin_width", fmt::format("{:.1g}", 0.5 / qmax))));
}

}  // namespace

void warn_of_curves(const Result& result, const Warn& warn) {
  const Spec& spec = result.spec;
  if (earlier_rule(result)) {
    warn(
        compose("an earlier release made this result, and let {} shrink the surface to its centres "
                "of mass; count it again",
                option("com")));
  }
  if (spec.temperature && result.length_unit.ends_with(" units")) {
    warn(
        compose("the input's units are not known, so pmf is −T ln g with k_B = 1; if {} is in K, "
                "name the unit of length with {} to get kJ/mol",
                option("temperature"), option("unit")));
  }
  if (spec.surface) warn_of_lack_of_bulk(result, "g", warn);
  if (!spec.structure_factor) return;
  if (spec.qmax) warn_of_wide_bins(*spec.qmax, result.geometry().width(), warn);
  if (!spec.weights) warn_of_lack_of_bulk(result, "S(q)", warn);
  if (!spec.weights || !warn_of_total(result, warn)) warn_of_like_pairs(result, warn);
}

std::vector<Message> all_warnings(const Result& result) {
  Remarks all = result.remarks;
  if (result.frames() > 0) warn_of_curves(result, all.recorder({}));
  return all.warnings;
}

}  // namespace gofr
