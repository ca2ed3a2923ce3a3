#include "gofr/analysis/measures/total.hpp"

#include <cmath>
#include <numbers>

#include "gofr/analysis/measures/pairs.hpp"
#include "gofr/analysis/report/debye.hpp"
#include "gofr/analysis/results/confinement.hpp"
#include "gofr/analysis/results/scatterers.hpp"
#include "gofr/core/lists.hpp"

namespace gofr {
namespace {

// A contrast below this is within the uncertainty of the tables. Light water has 0.015.
constexpr double least_contrast = 1e-3;
// Below this contrast, the total swings ten times as far as the intensity does.
constexpr double low_contrast = 0.1;

struct Total {
  std::vector<Scatterer> scatterers;
  /// Each species' share of the atoms, and the number density of them all.
  Curve concentrations;
  double density = 0;
  /// The contrast is ⟨f⟩² / ⟨f²⟩ at Q = 0. It is small where lengths of both signs cancel.
  double contrast = 1;
  /// Whether the sums are divided by ⟨f²⟩, since ⟨f⟩² is next to nothing.
  bool by_mean_square = false;
  /// The S(Q) that no intensity at all would give.
  Curve floor;
  /// S(Q), g(r) and G(r). Without a bulk they are NaN, and `lack` says why. A cluster still has
  /// S(Q).
  std::array<Estimate, 3> curves;
  std::optional<std::string> lack;
  std::optional<std::string> lack_of_s;
  Doubt doubt = Doubt::none;
};

/// Adds the partials up, with the weights of the whole, for the whole or for one block.
class Weighing {
 public:
  /// `whole` has the sums of each partial.
  Weighing(const Result& result, const std::vector<RdfSums>& whole, Total& total)
      : geometry_(result.geometry()), transform_(result.spec), q_(wave_numbers(result.spec)) {
    if (is_cluster(result)) debye_.emplace(result.spec);
    cells_ =
        transformed(whole, [&](auto& sums) { return ClosedCell(result.spec, sums, Pairs::all); });
    Curve& c = total.concentrations;
    for (const std::size_t like : like_partials(result)) {
      likes_.push_back(like / result.windows());
      total.density += c.emplace_back(whole[likes_.back()].per_frame(&RdfSums::ref_density));
    }
    for (double& share : c) share = total.density > 0 ? share / total.density : 0;
    concentrations_ = c;

    Curve q = q_;
    q.push_back(0);
    Curve mean(q.size());
    Curve mean_square(q.size());
    for (std::size_t a = 0; a < c.size(); ++a) {
      Curve& amplitude = amplitudes_.emplace_back(q.size());
      for (std::size_t j = 0; j < q.size(); ++j) {
        const double f = total.scatterers[a].f(q[j]);
        amplitude[j] = c[a] * f;
        mean[j] += c[a] * f;
        mean_square[j] += c[a] * f * f;
      }
    }
    if (mean_square.back() > 0) total.contrast = mean.back() * mean.back() / mean_square.back();
    total.by_mean_square = total.contrast < least_contrast;
    for (std::size_t j = 0; j < q.size(); ++j) {
      const double divisor = total.by_mean_square ? mean_square[j] : mean[j] * mean[j];
      scale_.push_back(divisor > 0 ? 1 / divisor : 0);
      if (j < q_.size()) total.floor.push_back(1 - mean_square[j] * scale_[j]);
    }
  }

  [[nodiscard]] const StructureFactor& transform() const { return transform_; }

  /// Returns S(Q), g(r) and G(r), from this share of the range.
  [[nodiscard]] std::array<Curve, 3> operator()(const std::vector<RdfSums>& partials,
                                                double share = 1) const {
    double density = 0;
    double all_atoms = 0;
    for (const std::size_t like : likes_) {
      density += partials[like].per_frame(&RdfSums::ref_density);
      all_atoms += static_cast<double>(partials[like].ref_atoms);
    }
    Curve s(q_.size(), 1);
    Curve g(geometry_.size(), 1);
    for (std::size_t a = 0, pair = 0; a < likes_.size(); ++a) {
      for (std::size_t b = a; b < likes_.size(); ++b, ++pair) {
        const auto weight = [&](std::size_t j) {
          return (a == b ? 1 : 2) * amplitudes_[a][j] * amplitudes_[b][j] * scale_[j];
        };
        if (debye_) {
          // The weight has c_a c_b in it, which the counts have already.
          const double atoms = concentrations_[a] * concentrations_[b] * all_atoms;
          const Curve sum = (*debye_)(partials[pair]);
          for (std::size_t j = 0; atoms > 0 && j < s.size(); ++j)
            s[j] += weight(j) * sum[j] / atoms;
          continue;
        }
        const Curve own = transform_.ended(cells_[pair].g(partials[pair]), share);
        const Curve transformed = transform_.transform(own);
        for (std::size_t j = 0; j < s.size(); ++j) s[j] += weight(j) * density * transformed[j];
        for (std::size_t k = 0; k < g.size(); ++k) g[k] += weight(q_.size()) * (own[k] - 1);
      }
    }
    Curve reduced = g;
    for (std::int32_t k = 0; k < geometry_.size(); ++k)
      reduced[k] = 4 * std::numbers::pi * density * geometry_.centre(k) * (g[k] - 1);
    return {std::move(s), std::move(g), std::move(reduced)};
  }

 private:
  Geometry geometry_;
  StructureFactor transform_;
  std::optional<DebyeSum> debye_;
  Curve q_;
  Curve concentrations_;
  std::vector<ClosedCell> cells_;
  std::vector<std::size_t> likes_;
  /// c f of each species, and 1 over the divisor: at each Q, and last at Q = 0.
  std::vector<Curve> amplitudes_;
  Curve scale_;
};

/// Returns the sums of all the species as one set. A rare species may well be clustered in an even
/// whole.
RdfSums all_against_all(const Result& result, const std::vector<RdfSums>& partials) {
  RdfSums all = result.zero();
  const std::vector<std::size_t> likes = like_partials(result);
  for (std::size_t i = 0; i < partials.size(); ++i) {
    RdfSums sums = partials[i];
    if (!std::ranges::binary_search(likes, i * result.windows())) {
      sums += partials[i];
      sums.ref_atoms = sums.sel_atoms = 0;
      sums.ref_density = sums.sel_density = 0;
    }
    all += sums;
  }
  all.frames = partials.front().frames;
  return all;
}

// The partials of a block vary together, so the error is of the blocks' totals.
Total weigh_partials(const Result& result, std::size_t first, std::size_t windows) {
  const std::size_t last = first + std::min(windows, result.windows() - first) - 1;
  const std::span blocks(result.blocks_in(first).begin(), result.blocks_in(last).end());
  std::vector whole(result.rdfs_in_window(), result.zero());
  for (const Block& block : blocks) {
    for (std::size_t i = 0; i < whole.size(); ++i) whole[i] += block.sums[i];
  }
  Total total{scatterers_of(result)};
  const Weighing weigh(result, whole, total);
  const RdfSums all = all_against_all(result, whole);
  total.lack = lack_of_bulk(result, result.spec.ref, all);
  total.lack_of_s = lack_for_scattering(result, result.spec.ref, all);
  const std::array<Curve, 3> values = weigh(whole);
  std::vector scatters = transformed(
      values, [&](const Curve& curve) { return Scatter(curve.size(), result.sources); });
  std::vector<RdfSums> partials(whole.size());
  for (std::size_t w = first; w <= last && !total.lack_of_s; ++w) {
    for (const Sample& sample : samples_in(result, w)) {
      for (std::size_t i = 0; i < partials.size(); ++i)
        partials[i] = sums_of(sample, i, partials[i]);
      const auto frames = static_cast<double>(partials.front().frames);
      if (frames == 0) continue;
      const std::array<Curve, 3> own = weigh(partials);
      for (std::size_t i = 0; i < own.size(); ++i) scatters[i].add(sample.front(), own[i], frames);
    }
  }
  for (std::size_t i = 0; i < values.size(); ++i) {
    total.doubt = std::max(total.doubt, scatters[i].doubt());
    total.curves[i] = (i == 0 ? total.lack_of_s : total.lack)
                          ? missing_curve(values[i].size())
                          : Estimate{values[i], scatters[i].error()};
  }
  if (total.lack) return total;
  weigh.transform().add_error_of_range(total.curves[0],
                                       [&](double share) { return weigh(whole, share)[0]; });
  return total;
}

}  // namespace

Report derive_total(const Result& result, std::size_t first, std::size_t windows) {
  using enum Shown;
  const Total total = weigh_partials(result, first, windows);
  const auto& [s, g, reduced_g] = total.curves;
  const std::string& unit = result.length_unit;
  const std::string title = total_name(result.spec);
  const Curve q = wave_numbers(result.spec);
  Estimate f = s;
  for (std::size_t j = 0; j < q.size(); ++j) {
    f.value[j] = q[j] * (s.value[j] - 1);
    f.error[j] *= q[j];
  }
  Report report(result);
  add_wave_numbers(result, report);
  const auto add = [&](Quantity quantity, const Estimate& curve, Shown shown, double guide) {
    const auto& lack = quantity.along == "q" ? total.lack_of_s : total.lack;
    if (lack) report.missing[quantity.name] = *lack;
    if (lack && !total.lack_of_s) shown = on_request;
    report.add(std::move(quantity), curve).plot = {shown, title, 200, {guide}};
  };
  add({"s", "q", {"S(q)"}}, s, always, 1);
  add({"f", "q", {"F(q)", "1/" + unit}}, f, unless_heat_maps, 0);
  add({"reduced_g", "r", {"G(r)", "1/" + unit + "²"}}, reduced_g, always, 0);
  add({"g", "r", {"g(r)"}}, g, on_request, 1);
  report.add({"weights"}, std::string(radiation_name(*result.spec.weights)));
  report.add({"divisor"}, std::string(total.by_mean_square ? "mean_square" : "squared_mean"));
  report.add({"density"}, has_volume(result) ? total.density : NAN);
  report.judge_errors(total.doubt);
  for (std::size_t a = 0; a < total.scatterers.size(); ++a) {
    const auto& [name, taken_as, form_factor] = total.scatterers[a];
    const std::string species = fmt::format("species.{}.", a);
    report.add({species + "name"}, name);
    report.add({species + "scatters_as"}, taken_as);
    report.add({species + "concentration"}, total.concentrations[a]);
    report.add({species + "f"}, form_factor(0));
  }
  const auto factor = [](auto& each) { return fmt::format("{} {:.4g}", each.species, each.f(0)); };
  const auto top = std::ranges::max_element(s.value) - s.value.begin();
  report.findings.lines = {
      total.lack_of_s ? title + ": missing"
                      : fmt::format("{} ({} {}): highest S(Q) {} at {:.3g} 1/{}", title,
                                    join_texts(total.scatterers, ", ", factor),
                                    result.spec.weights == Radiation::xray ? "electrons" : "fm",
                                    with_error(s.value[top], s.error[top]), q[top], unit)};
  return report;
}

void add_faber_ziman(const Subject& subject, Estimate s, Report& report) {
  const Result& result = subject.result;
  double all = 0;
  const std::size_t window = subject.rdf % result.windows();
  for (const std::size_t like : like_partials(result)) {
    for (const RdfSums* sums : result.samples(like + window)) all += sums->ref_density;
  }
  // The scale is 1 / √(c_i c_j). A species that these frames lack has no structure.
  const double pair = std::sqrt(subject.sums.ref_density * subject.sums.sel_density);
  const double scale = pair > 0 ? all / pair : 0;
  const double self = subject.sums.is_like() ? 1 : 0;
  for (double& value : s.value) value = 1 + scale * (value - self);
  for (double& error : s.error) error *= scale;
  Plot plot{Shown::unless_heat_maps, "Faber–Ziman partials", 200, {1}};
  plot.has_giants = true;
  report.add({"s_fz", "q", {"S(q)"}}, std::move(s)).plot = plot;
}

std::string total_name(const Spec& spec) {
  return spec.weights == Radiation::xray ? "X-ray total" : "Neutron total";
}

bool warn_of_total(const Result& result, const Warn& warn) {
  const Total total = weigh_partials(result, 0, SIZE_MAX);
  const Curve& s = total.curves[0].value;
  if (total.lack_of_s) {
    warn(compose("the total S(Q) and G(r) are missing: {}", *total.lack_of_s));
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
  // A cluster has no end of the range that could make ripples.
  for (std::size_t j = 0; !total.lack && j < total.floor.size(); ++j) {
    if (s[j] >= total.floor[j] - intensity_tolerance * (1 - total.floor[j])) continue;
    warn(compose("the total S(Q) is {:.2g} at Q = {:.3g}, but cannot be below {:.2g}: {}", s[j],
                 wave_numbers(result.spec)[j], std::abs(total.floor[j]) < 1e-9 ? 0 : total.floor[j],
                 ripple_remedy(result.spec)));
    return true;
  }
  return false;
}

}  // namespace gofr
