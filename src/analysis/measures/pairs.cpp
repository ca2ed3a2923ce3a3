// The distances of all pairs of a centre and a neighbour: the plain RDF.
#include "gofr/analysis/measures/pairs.hpp"

#include <cmath>
#include <numbers>
#include <utility>

#include "gofr/analysis/measures/ideal_gas.hpp"
#include "gofr/analysis/measures/measure.hpp"
#include "gofr/analysis/measures/rooms.hpp"
#include "gofr/analysis/measures/total.hpp"
#include "gofr/analysis/report/bulk.hpp"
#include "gofr/analysis/report/debye.hpp"
#include "gofr/analysis/report/kirkwood_buff.hpp"
#include "gofr/analysis/report/radial.hpp"
#include "gofr/analysis/report/structure_factor.hpp"

namespace gofr {
namespace {

Curve per_shell(std::span<const std::uint64_t> counts, const Geometry& geometry,
                const auto& weight) {
  Curve curve(counts.size());
  for (std::int32_t k = 0; std::cmp_less(k, curve.size()); ++k) {
    if (weight(k) > 0)
      curve[k] = static_cast<double>(counts[k]) / (geometry.measure(k) * weight(k));
  }
  return curve;
}

Curve over_ideal(std::span<const std::uint64_t> counts, const RdfSums& sums,
                 const Geometry& geometry) {
  return per_shell(counts, geometry, [&](std::int32_t k) {
    return sums.shell_density.empty() ? sums.pair_density : sums.shell_density[k];
  });
}

/// Returns a function that gives the ideal gas's pairs in the shells from one up to another.
decltype(ShellRule::ideal) ideal_pairs(const RdfSums& sums, const Geometry& geometry) {
  if (sums.shell_density.empty()) {
    return [&](std::int32_t from, std::int32_t to) {
      return geometry.measure(from, to) * sums.pair_density;
    };
  }
  Curve below(geometry.size() + 1);
  for (std::int32_t k = 0; k < geometry.size(); ++k)
    below[k + 1] = below[k] + geometry.measure(k) * sums.shell_density[k];
  // The search divides by it, and shells that reach past a box have none.
  return [below](std::int32_t from, std::int32_t to) {
    return std::max(below[to] - below[from], 1e-30);
  };
}

/// Returns −2πρ Σ (g ln g − g + 1) r² Δ at the bins' centres, per atom and in k_B.
double pair_entropy(const RdfSums& sums, const Geometry& geometry, std::int32_t first = 0) {
  const Curve g = pair_correlation(sums, geometry);
  double sum = 0;
  for (std::int32_t k = first; k < geometry.size(); ++k) {
    // The first shell may be cut short by r = 0.
    const double r = k == 0 ? geometry.edge(1) / 2 : geometry.centre(k);
    sum += (g[k] > 0 ? g[k] * std::log(g[k]) - g[k] + 1 : 1) * r * r *
           (k == 0 ? 2 * r : geometry.width());
  }
  return -2 * std::numbers::pi * sums.sel_density / static_cast<double>(sums.frames) * sum;
}

/// Counting noise lowers the pair entropy by this much over so many bins.
double entropy_of_noise(const RdfSums& sums, std::int32_t bins) {
  return bins / (2 * static_cast<double>(sums.ref_atoms));
}

/// The sum is an entropy only for one species of free particles, and only if it converges.
const char* lack_of_entropy(const Subject& subject, const Radial& radial) {
  // The outer third of the range may add this share. A crystal's adds a quarter or more, however
  // long the range is. A gas has next to none, so it may add so many k_B too.
  constexpr double most_share = 0.15;
  constexpr double negligible = 0.01;
  const auto& [result, sums, geometry] = std::tie(subject.result, subject.sums, subject.geometry);
  if (std::ranges::any_of(result.sources, &Source::mixture) ||
      (subject.spec.partials && result.rdfs_in_window() > 1)) {
    return "the atoms are of several species, share molecules, or are only a part of the system";
  }
  const std::int32_t outer = 2 * geometry.size() / 3;
  if (-pair_entropy(sums, geometry, outer) >
      negligible - most_share * pair_entropy(sums, geometry) +
          2 * entropy_of_noise(sums, geometry.size() - outer))
    return "g has not levelled off within this range, and in a crystal it never does";
  const Curve n = running_mean(sums.counts, sums.ref_atoms);
  const auto shell = first_shell(sums, radial.g, {n, n}, radial.shell, geometry);
  return shell && shell->minimum_g == 0 && shell->coordination > 0.5
             ? "a gap follows the first shell, so the atoms are bound to each other"
             : nullptr;
}

Estimate estimate_pair_entropy(const Subject& subject, const Estimate& g) {
  const Geometry& geometry = subject.geometry;
  Estimate entropy =
      subject.estimate([&](const RdfSums& some) { return Curve{pair_entropy(some, geometry)}; });
  // Noise in g can only lower the entropy, by half the variance times the second derivative of
  // g ln g. Every block has that bias, so their scatter does not show it.
  double sum = 0;
  for (std::int32_t k = 0; k < geometry.size(); ++k) {
    if (g.value[k] > 0) sum += g.error[k] * g.error[k] / (2 * g.value[k]) * geometry.measure(k);
  }
  const double density = subject.sums.per_frame(&RdfSums::sel_density);
  entropy.error[0] = std::hypot(entropy.error[0], density * sum / 2);
  return entropy;
}

void tell_of_integrals(const Subject& subject, const Estimate& entropy, const Estimate& limit,
                       Report& report) {
  if (!entropy.value.empty()) {
    // One block has no error to show this.
    const double bias = entropy_of_noise(subject.sums, subject.geometry.size());
    report.findings.lines.push_back(
        fmt::format("pair entropy {} k_B{}", with_error(entropy.value[0], entropy.error[0]),
                    bias > 0.1 * std::abs(entropy.value[0])
                        ? ", much of it noise; use wider bins or more frames"
                        : ""));
  }
  if (limit.value.empty()) return;
  report.findings.lines.push_back(fmt::format(
      "Kirkwood–Buff integral {} {}³", with_error(limit.value[0], limit.error[0]), subject.unit));
}

void add_excluded(const Subject& subject, Report& report) {
  const RdfSums& sums = subject.sums;
  report.add({"g_excluded", "r", {}, InTables::following},
             sums.pair_density > 0 ? over_ideal(sums.excluded, sums, subject.geometry)
                                   : missing_curve(sums.excluded.size()).value);
  report.add({"n_excluded", "r", {}, InTables::following},
             running_mean(sums.excluded, sums.ref_atoms));
  report.add({"excluded", "r", {}, InTables::following}, sums.excluded);
}

void add_structure_factor(const Subject& subject, const StructureFactor& transform,
                          Report& report) {
  const Spec& spec = subject.spec;
  Estimate s = missing_curve(add_wave_numbers(subject.result, report));
  if (!report.missing.contains("s") && is_cluster(subject.result)) {
    const DebyeSum debye(spec);
    s = subject.estimate([&](const RdfSums& some) { return debye.structure_factor(some); },
                         &RdfSums::ref_atoms);
  } else if (!report.missing.contains("s")) {
    // Without a molecule's own pairs it would be no structure factor, and could be negative.
    const ClosedCell whole(spec, subject.sums, Pairs::all);
    s = subject.estimate([&](const RdfSums& some) { return transform(whole.g(some), some); });
    transform.add_error_of_range(s, [&, g = whole.g(subject.sums)](double share) {
      return transform(transform.ended(g, share), subject.sums);
    });
  }
  const Plot plot{spec.weights ? Shown::on_request : Shown::always, "", 200, {0, 1}};
  report.add({"s", "q", {"S(q)"}, InTables::following, "", plot}, s);
  if (spec.weights) add_faber_ziman(subject, std::move(s), report);
}

void derive_pairs(const Subject& subject, Report& report) {
  const Result& result = subject.result;
  const Spec& spec = subject.spec;
  const RdfSums& sums = subject.sums;
  const Geometry& geometry = subject.geometry;
  const bool tells_integrals = spec.structure_factor && !spec.weights;
  Radial radial{
      .g = subject.estimate([&](const RdfSums& some) { return pair_correlation(some, geometry); }),
      .density = per_shell(sums.counts, geometry,
                           [&](std::int32_t) { return static_cast<double>(sums.ref_atoms); }),
      .lack = sums.pair_density > 0 ? lack_of_bulk(result, result.rdfs[subject.rdf].sel, sums)
                                    : no_pairs,
      .tells_integrals = tells_integrals};
  radial.shell = {ideal_pairs(sums, geometry), radial.g.value,
                  spec.keeps_self_pairs() ? sums.shared_atoms : 0};

  // Pairs of an atom with itself would swamp the entropy.
  const bool has_entropy = sums.is_like() && radial.shell.self_pairs == 0 && !geometry.is_planar();
  Estimate entropy;
  Estimate limit;
  if (radial.lack) {
    if (!geometry.is_planar()) report.missing["kb_limit"] = *radial.lack;
    if (has_entropy) report.missing["pair_entropy"] = *radial.lack;
    const auto lack = is_cluster(result) ? lack_in_cluster(sums) : radial.lack;
    if (spec.structure_factor && lack) report.missing["s"] = *lack;
  } else {
    const ClosedCell cell(spec, sums, Pairs::remaining);
    radial.cell_corrected = cell.corrects();
    radial.kb = subject.estimate(
        [&](const RdfSums& some) { return kirkwood_buff(cell.g(some), geometry); });
    if (!geometry.is_planar()) {
      limit = kirkwood_buff_limit(
          subject, ClosedCell(spec, sums, Pairs::remaining, CentreSet::smaller), report);
    }
    if (const char* lack = has_entropy ? lack_of_entropy(subject, radial) : nullptr) {
      report.missing["pair_entropy"] = lack;
    } else if (has_entropy) {
      entropy = estimate_pair_entropy(subject, radial.g);
    }
  }
  add_radial(subject, std::move(radial), report);
  add_room(subject, report);
  report.add({"kb_limit"}, limit);
  report.add({"pair_entropy"}, entropy);
  if (tells_integrals) tell_of_integrals(subject, entropy, limit, report);
  if (!sums.excluded.empty()) add_excluded(subject, report);
  report.needs["s"] = "structure_factor";
  for (const char* name : {"s_fz", "total_g", "total_reduced_g", "total_s", "total_f"})
    report.needs[name] = "weights";
  if (subject.transform != nullptr) add_structure_factor(subject, *subject.transform, report);
}

void warn_of_like_pairs(const Result& result, const Warn& warn) {
  const StructureFactor transform(result.spec);
  for (std::size_t i = 0; i < result.rdfs.size(); ++i) {
    const RdfSums sums = result.total(i);
    if (!sums.is_like() || lack_of_bulk(result, result.rdfs[i].sel, sums)) continue;
    const Curve s = transform(ClosedCell(result.spec, sums, Pairs::all).g(sums), sums);
    const auto lowest = std::ranges::min_element(s);
    if (*lowest >= -intensity_tolerance) continue;
    return warn(compose("S(q) of {} with itself is {:.2g} at q = {:.3g}, but cannot be below 0: {}",
                        quote(result.rdfs[i].ref), *lowest,
                        wave_numbers(result.spec)[lowest - s.begin()], ripple_remedy(result.spec)));
  }
}

// Counting into a bin and taking g as constant there each damp a wave by sinc(qΔ / 2).
void warn_of_wide_bins(double qmax, double width, const Warn& warn) {
  const double x = qmax * width / 2;
  if (x < 0.5) return;
  warn(compose("bins of {:.3g} damp S(q) − 1 by {:.0f}% at q = {:g}; count with {} for 2%", width,
               100 * (1 - std::pow(std::sin(x) / x, 2)), qmax,
               option("bin_width", fmt::format("{:.1g}", 0.5 / qmax))));
}

/// Adds the histogram, less the pairs that are excluded.
void add_histogram(const Counted& batch, const RdfPlace& place, RdfSums& sums) {
  const std::size_t bins = sums.counts.size();
  const std::size_t row = place.histogram * bins;
  // A backend counts each pair of one group once, and a result counts it from both ends.
  const std::uint64_t ends = place.ref == place.sel ? 2 : 1;
  for (std::size_t k = 0; k < bins; ++k) sums.counts[k] += ends * batch.counts[row + k];
  for (std::size_t k = 0; k < sums.excluded.size(); ++k) {
    sums.counts[k] -= ends * batch.excluded[row + k];
    sums.excluded[k] += ends * batch.excluded[row + k];
  }
}

/// Adds a frame's weights, and takes its self pairs from wherever the histogram put them.
void add_weights(const Term& term, std::size_t f, RdfSums& sums) {
  const auto& [spec, geometry, batch, place, answer] = term;
  const Cell& cell = batch.frames[f].shape.cell;
  const std::uint64_t ref = batch.atoms(f, place.ref);
  const std::uint64_t sel = batch.atoms(f, place.sel);
  const FramePairs pairs(spec, batch.frames[f], place, ref, sel);
  (spec.exclude.any() ? sums.excluded : sums.counts)[0] -= pairs.twins;
  if (spec.keeps_self_pairs()) sums.counts[0] += pairs.shared;
  const double volume = geometry.measure(cell);
  if (batch.confined.empty() || batch.confined[place.histogram].shell_density.empty())
    sums.add_shell_density({}, static_cast<double>(pairs.ideal) / volume);
  sums.add_frame(ref, sel, pairs.ideal, volume);
  sums.shared_atoms += pairs.shared;
  sums.excluded_pairs += pairs.excluded;
  if (cell.periodic == Periodicity{} && !geometry.is_planar() && !spec.keeps_self_pairs())
    sums.tallies[cluster_totals] += std::array<std::uint64_t, 2>{1, ref * sel - pairs.shared};
}

class PairsMeasure final : public Measure {
 public:
  [[nodiscard]] bool applies(const Spec& spec) const override { return spec.counts_pairs(); }

  void add(const Term& term, RdfSums& sums) const override {
    add_histogram(term.batch, term.place, sums);
    if (term.batch.part.index > 0) return;
    if (!term.batch.confined.empty()) {
      const ConfinedPairs& own = term.batch.confined[term.place.histogram];
      sums.add_shell_density(own.shell_density, 0);
      sums.tallies[frames_by_room] += own.rooms;
    }
    for (std::size_t f = 0; f < term.batch.frames.size(); ++f) add_weights(term, f, sums);
  }

  void derive(const Subject& subject, Report& report) const override {
    derive_pairs(subject, report);
  }

  void warn_of(const Result& result, const Warn& warn) const override {
    const Spec& spec = result.spec;
    warn_of_energy_unit(result, warn);
    warn_of_room(result, warn);
    if (!spec.structure_factor) return;
    if (spec.qmax) warn_of_wide_bins(*spec.qmax, result.geometry().width(), warn);
    if (!spec.weights) warn_of_lack_of_bulk(result, lack_for_scattering, "S(q)", warn);
    if (!spec.weights || !warn_of_total(result, warn)) warn_of_like_pairs(result, warn);
  }

  [[nodiscard]] Texts tally_names() const override { return {frames_by_room, cluster_totals}; }

  [[nodiscard]] Counting counting(const Spec& spec) const override {
    const std::string caption = fmt::format("normalisation: {}", normalisation_name(spec.norm));
    return spec.all_images ? Counting{caption, "all images in float64", "all"} : Counting{caption};
  }
};

}  // namespace

const Measure& pairs_measure = PairsMeasure();

Curve pair_correlation(const RdfSums& sums, const Geometry& geometry) {
  return over_ideal(sums.counts, sums, geometry);
}

std::optional<std::string> lack_of_bulk(const Result& result, const std::string& sel,
                                        const RdfSums& sums) {
  if (auto lack = lack_in_selection(result.spec, sel, sums)) return lack;
  if (std::ranges::any_of(result.sources, &Source::open))
    return "the cell has an open axis, so the atoms have no bulk";
  if (result.spec.has_slab()) return "the atoms are uneven along an axis, so they have no bulk";
  const Geometry geometry = result.geometry();
  // Excluded pairs count, or the room that a centre's own molecule takes would look like a void.
  const ClosedCell cell(result.spec, sums, Pairs::all, CentreSet::smaller);
  const double centres = cell.centres(sums);
  DensityProfile profile{cell.neighbours(sums), Curve(geometry.size()), cell.far_density(),
                         INFINITY, cell.is_isolated()};
  for (std::int32_t k = 0; k < geometry.size(); ++k) {
    profile.found[k] *= centres;
    profile.measures[k] = geometry.measure(k) * centres;
  }
  return lack_in_profile(profile, geometry);
}

std::optional<std::string> lack_for_scattering(const Result& result, const std::string& sel,
                                               const RdfSums& sums) {
  return is_cluster(result) ? lack_in_cluster(sums) : lack_of_bulk(result, sel, sums);
}

Message ripple_remedy(const Spec& spec) {
  return compose("ripples from ending the range at r_max, or noise, make that; use {}a longer {}{}",
                 spec.lorch ? Message() : option("lorch") + " or ", option("rmax"),
                 spec.all_images || spec.plane
                     ? Message()
                     : compose(", which {} allows in a small cell", option("all_images")));
}

}  // namespace gofr
