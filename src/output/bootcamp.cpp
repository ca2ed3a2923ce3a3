// The two files of the OpenHackathons N-Ways GPU bootcamp, whose exercise is an RDF.

#include <cmath>
#include <numbers>

#include "gofr/analysis/measures/pairs.hpp"
#include "gofr/core/profile_range.hpp"
#include "gofr/output/writers.hpp"

namespace gofr {
namespace {

/// The files are of all the frames, and the result has one RDF for each window.
RdfSums over_all_windows(const Result& result) {
  RdfSums sums = result.zero();
  for (const Block& block : result.blocks) sums += block.sums.front();
  return sums;
}

}  // namespace

void write_bootcamp_rdf(const Result& result, Sink& sink) {
  const Geometry geometry = result.geometry();
  const Curve g = pair_correlation(over_all_windows(result), geometry);
  for (std::int32_t k = geometry.first(); k < geometry.size(); ++k) {
    sink << fmt::format("{:g} {:g}\n", geometry.centre(k), g[k]);
  }
}

// The entropy is −2πρ Σ (g ln g − g + 1) r² Δ, with r at each bin's lower edge. s2 takes g as 0
// where that is below 2 Å, and s2bond takes g as it is.
void write_bootcamp_entropy(const Result& result, Sink& sink) {
  const ProfileRange range("Entropy_Calculation");
  const Geometry geometry = result.geometry();
  const RdfSums sums = over_all_windows(result);
  const Curve g = pair_correlation(sums, geometry);
  // With P = N², this is the mean of N / V.
  const double density = sums.pair_density / static_cast<double>(sums.ref_atoms);
  const auto excess = [](double value) {
    return value > 0 ? value * std::log(value) - value + 1 : 1;
  };
  double s2 = 0;
  double s2_bond = 0;
  for (std::int32_t k = 0; k < geometry.size(); ++k) {
    const double r = geometry.edge(k);
    const double weight = -2 * std::numbers::pi * density * r * r * geometry.width();
    s2 += weight * excess(r < 2 ? 0 : g[k]);
    s2_bond += weight * excess(g[k]);
  }
  sink << fmt::format("s2 value is {:g}\ns2bond value is {:g}\n", s2, s2_bond);
}

}  // namespace gofr
