#include "gofr/analysis/report/surface.hpp"

namespace gofr {
namespace {

// The bulk takes in the outermost shells until it has this share of the cell.
constexpr double least_share_of_cell = 0.05;
// Below this it is a void or a vapour, and no bulk to compare with.
constexpr double least_share_in_bulk = 0.1;
// g is divided by a number of probes, so from n of them it comes out too high by one part in n.
constexpr std::uint64_t fewest_probes = 200;

/// The probes that each shell would catch on average. One with too few pools them with the shells
/// around it, and takes the share that it would have around a lone atom.
Curve expected_probes(const Frequencies& probes, const Geometry& geometry) {
  const std::int32_t size = geometry.size();
  Counts below(size + 1);
  std::partial_sum(probes.begin(), probes.begin() + size, below.begin() + 1);
  Curve expected(size);
  for (std::int32_t k = 0; k < size; ++k) {
    std::int32_t from = k;
    std::int32_t to = k + 1;
    for (std::int32_t reach = 1; below[to] - below[from] < fewest_probes && to - from < size;
         reach += 1 + reach / 4) {
      from = std::max(k - reach, 0);
      to = std::min(k + 1 + reach, size);
    }
    // A range that has caught no probe at all may still hold a neighbour.
    expected[k] = static_cast<double>(std::max<std::uint64_t>(below[to] - below[from], 1)) *
                  geometry.measure(k) / geometry.measure(from, to);
  }
  return expected;
}

}  // namespace

SurfaceShells::SurfaceShells(const RdfSums& sums, const Geometry& geometry)
    : volumes_(geometry.size()) {
  const auto probes = static_cast<double>(sums.tallies["probes"].total());
  if (probes == 0 || sums.pair_density == 0) return;
  // Frames without a surface have no probes, and are in none of these sums.
  const auto atoms = static_cast<double>(sums.sel_atoms);
  const double mean_density = sums.pair_density / static_cast<double>(sums.ref_atoms);
  probe_volume_ = atoms / mean_density / probes;
  volumes_ = expected_probes(sums.tallies["probes"], geometry);
  for (double& volume : volumes_) volume *= probe_volume_;

  std::int32_t from = geometry.size();
  auto outer_probes = static_cast<double>(sums.tallies["probes"][from]);
  double outer_atoms =
      atoms - static_cast<double>(std::reduce(sums.counts.begin(), sums.counts.end()));
  while (outer_probes < least_share_of_cell * probes) {
    --from;
    outer_probes += static_cast<double>(sums.tallies["probes"][from]);
    outer_atoms += static_cast<double>(sums.counts[from]);
  }
  bulk_ = {outer_atoms / (outer_probes * probe_volume_), geometry.edge(from)};
  if (bulk_.density < least_share_in_bulk * mean_density) bulk_ = {mean_density, 0};
}

Curve SurfaceShells::ideal() const {
  Curve expected = volumes_;
  for (double& value : expected) value *= bulk_.density;
  return expected;
}

Curve SurfaceShells::kirkwood_buff(const RdfSums& sums) const {
  Curve integral(volumes_.size());
  if (bulk_.density == 0) return integral;
  double excess = 0;
  for (std::size_t k = 0; k < integral.size(); ++k) {
    excess += static_cast<double>(sums.counts[k]) / bulk_.density -
              static_cast<double>(sums.tallies["probes"][k]) * probe_volume_;
    integral[k] = excess / static_cast<double>(sums.ref_atoms);
  }
  return integral;
}

}  // namespace gofr
