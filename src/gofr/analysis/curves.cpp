#include "gofr/analysis/curves.hpp"

#include <algorithm>
#include <cmath>
#include <complex>
#include <functional>
#include <numbers>
#include <utility>

#include "gofr/select/selection.hpp"

namespace gofr {
namespace {

using std::numbers::pi;

constexpr std::int32_t max_wave_numbers = 2000;

// Finer bins are pooled for S(q). A shell is then still under a sixth of a radian at the largest q.
constexpr std::int32_t max_transformed_shells = 10'000;

Curve per_shell(std::span<const std::uint64_t> counts, const Bins& bins, double weight) {
  Curve curve(counts.size());
  if (weight == 0) return curve;
  for (std::int32_t k = 0; std::cmp_less(k, curve.size()); ++k) {
    curve[k] = static_cast<double>(counts[k]) / (bins.shell_volume(k) * weight);
  }
  return curve;
}

Curve running_mean(std::span<const std::uint64_t> counts, std::uint64_t centres) {
  Curve curve(counts.size());
  if (centres == 0) return curve;
  std::uint64_t within = 0;
  for (std::size_t k = 0; k < curve.size(); ++k) {
    within += counts[k];
    curve[k] = static_cast<double>(within) / static_cast<double>(centres);
  }
  return curve;
}

using Quantity = std::function<Curve(const RdfSums&)>;

/// A block's scatter is taken to fall with its weight, as a mean's does with its samples. For equal
/// weights, the error is the blocks' standard deviation over the root of their number.
template <class Weight>
Estimate estimate(const Result& result, std::size_t rdf, const Quantity& quantity,
                  Weight RdfSums::* weight_of) {
  const RdfSums total = result.total(rdf);
  Estimate found{quantity(total), {}};
  const std::size_t size = found.value.size();
  Curve mean(size);
  Curve squares(size);
  double weights = 0;
  int samples = 0;
  for (const Block& block : result.blocks) {
    const auto weight = static_cast<double>(block.sums[rdf].*weight_of);
    if (weight == 0) continue;
    const Curve sample = quantity(block.sums[rdf]);
    weights += weight;
    ++samples;
    for (std::size_t k = 0; k < size; ++k) {
      const double step = sample[k] - mean[k];
      mean[k] += weight / weights * step;
      squares[k] += weight * step * (sample[k] - mean[k]);
    }
  }
  for (double& square : squares) {
    square = samples < 2 ? std::nan("") : std::sqrt(square / weights / (samples - 1));
  }
  found.error = std::move(squares);
  return found;
}

Estimate estimate_from_g(const Result& result, std::size_t rdf,
                         Curve (*quantity)(const RdfSums&, const Bins&)) {
  return estimate(
      result, rdf, [&](const RdfSums& sums) { return quantity(sums, result.bins); },
      &RdfSums::pair_density);
}

/// The sums as they would be without exclusions, with P from the mean numbers of atoms.
RdfSums with_excluded(RdfSums sums, const Analysis& analysis) {
  if (sums.excluded.empty() || sums.ref_atoms == 0) return sums;
  std::ranges::transform(sums.counts, sums.excluded, sums.counts.begin(), std::plus{});
  if (analysis.all_images || analysis.normalisation != Normalisation::pairs) return sums;
  const double partners =
      static_cast<double>(sums.sel_atoms) / static_cast<double>(sums.frames) -
      static_cast<double>(sums.shared_atoms) / static_cast<double>(sums.ref_atoms);
  sums.pair_density = sums.ref_density * partners;
  return sums;
}

}  // namespace

Curve bin_centres(const Bins& bins) {
  Curve centres(bins.count);
  for (std::int32_t k = 0; k < bins.count; ++k) centres[k] = bins.centre(k);
  return centres;
}

Curve bin_edges(const Bins& bins) {
  Curve edges(bins.count + 1);
  for (std::int32_t k = 0; k <= bins.count; ++k) edges[k] = bins.edge(k);
  return edges;
}

Curve pair_correlation(const RdfSums& sums, const Bins& bins) {
  return per_shell(sums.counts, bins, sums.pair_density);
}

Curve coordination(const RdfSums& sums) {
  return running_mean(sums.counts, sums.ref_atoms);
}

Curve local_density(const RdfSums& sums, const Bins& bins) {
  return per_shell(sums.counts, bins, static_cast<double>(sums.ref_atoms));
}

Curve kirkwood_buff(const RdfSums& sums, const Bins& bins) {
  Curve curve = pair_correlation(sums, bins);
  double integral = 0;
  for (std::int32_t k = 0; k < bins.count; ++k) {
    curve[k] = integral += (curve[k] - 1) * bins.shell_volume(k);
  }
  return curve;
}

double pair_entropy(const RdfSums& sums, const Bins& bins) {
  const Curve g = pair_correlation(sums, bins);
  double sum = 0;
  for (std::int32_t k = 0; k < bins.count; ++k) {
    sum += (g[k] > 0 ? g[k] * std::log(g[k]) - g[k] + 1 : 1) * bins.centre(k) * bins.centre(k);
  }
  return -2 * pi * sums.sel_density / static_cast<double>(sums.frames) * sum * bins.width();
}

// From π / r_max, below which the range holds no half wave, in steps of a quarter of that.
Curve wave_numbers(const Bins& bins) {
  Curve q(std::min(bins.count, max_wave_numbers));
  for (std::size_t j = 0; j < q.size(); ++j) q[j] = static_cast<double>(j + 4) * pi / 4 / bins.rmax;
  return q;
}

// g is constant within a shell, so its transform is a sum of those of solid spheres,
// 4π (sin qr − qr cos qr) / q³, each weighted with the step of g at its radius.
Curve structure_factor(const RdfSums& sums, const Bins& bins) {
  const Curve q = wave_numbers(bins);
  Curve s(q.size());
  if (sums.ref_atoms == 0 || sums.sel_atoms == 0) return s;
  const Curve integral = kirkwood_buff(sums, bins);
  const std::int32_t pooled = ceil_div(bins.count, max_transformed_shells);
  const auto mean_excess = [&](std::int32_t from) {
    if (from >= bins.count) return 0.0;
    const std::int32_t to = std::min(from + pooled, bins.count);
    const double volume = 4 * pi / 3 * (std::pow(bins.edge(to), 3) - std::pow(bins.edge(from), 3));
    return (integral[to - 1] - (from > 0 ? integral[from - 1] : 0)) / volume;
  };
  for (std::int32_t k = 0; k < bins.count; k += pooled) {
    const double r = bins.edge(std::min(k + pooled, bins.count));
    const double step = mean_excess(k) - mean_excess(k + pooled);
    // The wave numbers are evenly spaced, so one rotation leads from each phase to the next.
    const std::complex turn = std::polar(1.0, q[0] / 4 * r);
    std::complex phase = std::polar(1.0, q[0] * r);
    for (std::size_t j = 0; j < q.size(); ++j, phase *= turn) {
      s[j] += step * (phase.imag() - q[j] * r * phase.real());
    }
  }
  const double self =
      static_cast<double>(sums.shared_atoms) /
      std::sqrt(static_cast<double>(sums.ref_atoms) * static_cast<double>(sums.sel_atoms));
  const double density =
      std::sqrt(sums.ref_density * sums.sel_density) / static_cast<double>(sums.frames);
  for (std::size_t j = 0; j < q.size(); ++j) {
    s[j] = self + (sums.pair_density > 0 ? 4 * pi * density * s[j] / std::pow(q[j], 3) : 0);
  }
  return s;
}

Curves derive_curves(const Result& result, std::size_t rdf) {
  Curves curves{result.total(rdf)};
  const RdfSums& sums = curves.sums;
  curves.g = estimate_from_g(result, rdf, pair_correlation);
  curves.n = estimate(result, rdf, coordination, &RdfSums::ref_atoms);
  curves.kirkwood_buff = estimate_from_g(result, rdf, kirkwood_buff);
  curves.density = local_density(sums, result.bins);
  curves.n_reverse = running_mean(sums.counts, sums.sel_atoms);
  curves.g_excluded = per_shell(sums.excluded, result.bins, sums.pair_density);
  curves.n_excluded = running_mean(sums.excluded, sums.ref_atoms);
  if (result.analysis.structure_factor) {
    // Without a molecule's own pairs it would be no structure factor, and could be negative.
    const auto of_all_pairs = [&](const RdfSums& some) {
      return structure_factor(with_excluded(some, result.analysis), result.bins);
    };
    curves.structure_factor = estimate(result, rdf, of_all_pairs, &RdfSums::pair_density);
  }
  if (result.analysis.normalisation == Normalisation::bootcamp)
    curves.self_pairs = sums.shared_atoms;
  // The bootcamp's self pairs would swamp the sum; it has an entropy of its own. A region's density
  // is not known.
  if (sums.is_like() && sums.pair_density > 0 && curves.self_pairs == 0 &&
      !depends_on_position(parse_selection(result.analysis.ref))) {
    curves.pair_entropy = estimate_from_g(
        result, rdf, [](const RdfSums& s, const Bins& b) { return Curve{pair_entropy(s, b)}; });
  }
  return curves;
}

}  // namespace gofr
