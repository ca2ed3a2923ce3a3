#include "gofr/analysis/report/cutoff.hpp"

#include <cmath>

namespace gofr {
namespace {

double mean_of(const Frequencies& frequencies) {
  std::uint64_t sum = 0;
  for (std::size_t k = 0; k < frequencies.size(); ++k) sum += k * frequencies[k];
  return frequencies.total() == 0
             ? std::nan("")
             : static_cast<double>(sum) / static_cast<double>(frequencies.total());
}

Coordination coordination_of(const Result& result, std::size_t rdf, const std::string& name,
                             std::uint64_t RdfSums::* centres) {
  const auto [mean, error] = estimate(
      result, rdf, [&](const RdfSums& sums) { return Curve{mean_of(sums.tallies[name])}; },
      centres);
  const Frequencies all = result.total(rdf).tallies[name];
  Curve distribution(all.begin(), all.begin() + std::ssize(trimmed(all)));
  const auto total = static_cast<double>(all.total());
  for (double& share : distribution) share /= total;
  return {mean[0], error[0], std::move(distribution)};
}

}  // namespace

std::optional<Cutoff> derive_cutoff(const Result& result, std::size_t rdf) {
  if (!result.spec.cutoff) return std::nullopt;
  return Cutoff{*result.spec.cutoff,
                coordination_of(result, rdf, "centres_by_neighbours", &RdfSums::ref_atoms),
                coordination_of(result, rdf, "neighbours_by_centres", &RdfSums::sel_atoms)};
}

}  // namespace gofr
