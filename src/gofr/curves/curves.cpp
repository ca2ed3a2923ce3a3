#include "gofr/curves/curves.hpp"

#include <algorithm>
#include <cmath>
#include <complex>
#include <functional>
#include <numbers>
#include <utility>

#include "gofr/selection/selection.hpp"

namespace gofr {
namespace {

using std::numbers::pi;

constexpr std::int32_t max_wave_numbers = 2000;

// Finer bins are pooled for S(q). A shell is then still under a sixth of a radian at the largest q.
constexpr std::int32_t max_transformed_shells = 10'000;

Curve per_shell(std::span<const std::uint64_t> counts, const Geometry& geometry, double weight) {
  Curve curve(counts.size());
  if (weight == 0) return curve;
  for (std::int32_t k = 0; std::cmp_less(k, curve.size()); ++k) {
    curve[k] = static_cast<double>(counts[k]) / (geometry.measure(k) * weight);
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
                         Curve (*quantity)(const RdfSums&, const Geometry&)) {
  const Geometry geometry = result.geometry();
  return estimate(
      result, rdf, [&](const RdfSums& sums) { return quantity(sums, geometry); },
      &RdfSums::pair_density);
}

/// The sums as they would be without exclusions, with P from the mean numbers of atoms.
RdfSums with_excluded(RdfSums sums, const Spec& spec) {
  if (sums.excluded.empty() || sums.ref_atoms == 0) return sums;
  std::ranges::transform(sums.counts, sums.excluded, sums.counts.begin(), std::plus{});
  if (spec.divides_by_product()) return sums;
  const double partners =
      static_cast<double>(sums.sel_atoms) / static_cast<double>(sums.frames) -
      static_cast<double>(sums.shared_atoms) / static_cast<double>(sums.ref_atoms);
  sums.pair_density = sums.ref_density * partners;
  return sums;
}

}  // namespace

Curve pair_correlation(const RdfSums& sums, const Geometry& geometry) {
  return per_shell(sums.counts, geometry, sums.pair_density);
}

Curve coordination(const RdfSums& sums) {
  return running_mean(sums.counts, sums.ref_atoms);
}

Curve local_density(const RdfSums& sums, const Geometry& geometry) {
  return per_shell(sums.counts, geometry, static_cast<double>(sums.ref_atoms));
}

Curve kirkwood_buff(const RdfSums& sums, const Geometry& geometry) {
  Curve curve = pair_correlation(sums, geometry);
  double integral = 0;
  for (std::int32_t k = 0; k < geometry.size(); ++k) {
    curve[k] = integral += (curve[k] - 1) * geometry.measure(k);
  }
  return curve;
}

double pair_entropy(const RdfSums& sums, const Geometry& geometry) {
  const Curve g = pair_correlation(sums, geometry);
  double sum = 0;
  for (std::int32_t k = 0; k < geometry.size(); ++k) {
    // The first shell may be cut short by r = 0.
    const double r = k == 0 ? geometry.edge(1) / 2 : geometry.centre(k);
    sum += (g[k] > 0 ? g[k] * std::log(g[k]) - g[k] + 1 : 1) * r * r *
           (k == 0 ? 2 * r : geometry.width());
  }
  return -2 * pi * sums.sel_density / static_cast<double>(sums.frames) * sum;
}

// From π / r_max, below which the range holds no half wave, in steps of a quarter of that.
Curve wave_numbers(const Geometry& geometry) {
  Curve q(std::min(geometry.size() - geometry.first(), max_wave_numbers));
  for (std::size_t j = 0; j < q.size(); ++j)
    q[j] = static_cast<double>(j + 4) * pi / 4 / geometry.bins().rmax;
  return q;
}

// g is constant within a shell, so its transform is a sum of those of solid spheres,
// 4π (sin qr − qr cos qr) / q³, each weighted with the step of g at its radius.
Curve structure_factor(const RdfSums& sums, const Geometry& geometry) {
  const Curve q = wave_numbers(geometry);
  Curve s(q.size());
  if (sums.ref_atoms == 0 || sums.sel_atoms == 0) return s;
  const Curve integral = kirkwood_buff(sums, geometry);
  const std::int32_t pooled = ceil_div(geometry.size(), max_transformed_shells);
  const auto mean_excess = [&](std::int32_t from) {
    if (from >= geometry.size()) return 0.0;
    const std::int32_t to = std::min(from + pooled, geometry.size());
    return (integral[to - 1] - (from > 0 ? integral[from - 1] : 0)) / geometry.measure(from, to);
  };
  for (std::int32_t k = 0; k < geometry.size(); k += pooled) {
    const double r = geometry.edge(std::min(k + pooled, geometry.size()));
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
  const Geometry geometry = result.geometry();
  Curves curves{result.total(rdf)};
  const RdfSums& sums = curves.sums;
  curves.g = estimate_from_g(result, rdf, pair_correlation);
  curves.n = estimate(result, rdf, coordination, &RdfSums::ref_atoms);
  curves.kirkwood_buff = estimate_from_g(result, rdf, kirkwood_buff);
  curves.density = local_density(sums, geometry);
  curves.n_reverse = running_mean(sums.counts, sums.sel_atoms);
  curves.g_excluded = per_shell(sums.excluded, geometry, sums.pair_density);
  curves.n_excluded = running_mean(sums.excluded, sums.ref_atoms);
  if (result.spec.structure_factor) {
    // Without a molecule's own pairs it would be no structure factor, and could be negative.
    const auto of_all_pairs = [&](const RdfSums& some) {
      return structure_factor(with_excluded(some, result.spec), geometry);
    };
    curves.structure_factor = estimate(result, rdf, of_all_pairs, &RdfSums::pair_density);
  }
  if (result.spec.keeps_self_pairs()) curves.self_pairs = sums.shared_atoms;
  // Self pairs would swamp the sum, and a region's density is not known.
  if (sums.is_like() && sums.pair_density > 0 && curves.self_pairs == 0 &&
      !depends_on_position(parse_selection(result.spec.ref))) {
    curves.pair_entropy = estimate_from_g(
        result, rdf, [](const RdfSums& s, const Geometry& b) { return Curve{pair_entropy(s, b)}; });
  }
  return curves;
}

std::vector<Column> columns_of(const Curves& c, const Geometry& geometry) {
  std::vector<Column> columns;
  const auto add = [&](const char* name, const auto& values) {
    if (!values.empty()) columns.push_back({name, values});
  };
  const auto by_r = [&](const char* name, const auto& values) {
    add(name, geometry.reported(values));
  };
  by_r("g", c.g.value);
  by_r("n", c.n.value);
  by_r("counts", c.sums.counts);
  by_r("density", c.density);
  by_r("kb", c.kirkwood_buff.value);
  by_r("g_error", c.g.error);
  by_r("n_error", c.n.error);
  by_r("kb_error", c.kirkwood_buff.error);
  by_r("g_excluded", c.g_excluded);
  by_r("n_excluded", c.n_excluded);
  by_r("excluded", c.sums.excluded);
  by_r("n_reverse", c.n_reverse);
  columns.back().in_tables = false;
  add("s", c.structure_factor.value);
  add("s_error", c.structure_factor.error);
  return columns;
}

}  // namespace gofr
