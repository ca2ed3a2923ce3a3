#include "gofr/analysis/report/radial.hpp"

#include <cmath>
#include <numeric>

#include "gofr/analysis/report/bulk.hpp"
#include "gofr/analysis/results/confinement.hpp"
#include "gofr/analysis/results/scatterers.hpp"
#include "gofr/core/lists.hpp"

namespace gofr {
namespace {

// The gas constant is in kJ/(mol K).
constexpr double gas_constant = 8.31446261815324e-3;

/// Returns −k_B T ln g, which is NaN where g is 0. `energy` is k_B T.
Estimate potential_of_mean_force(Estimate g, double energy) {
  for (std::size_t k = 0; k < g.value.size(); ++k) {
    const double value = g.value[k] > 0 ? g.value[k] : std::nan("");
    g.value[k] = energy * std::log(1 / value);
    g.error[k] *= energy / value;
  }
  return g;
}

std::string lack_of_shell(const Subject& subject) {
  const RdfSums& sums = subject.sums;
  if (sums.ref_atoms == 0) return "no centres";
  if (!(sums.pair_density > 0)) return "no pairs";
  if (std::reduce(sums.counts.begin(), sums.counts.end()) > 0)
    return "no clear shell within this range";
  return fmt::format("no pair is within r_max, {0:g} {1}; --rmax is in {1}{2}", *subject.spec.rmax,
                     subject.unit, subject.unit == "Å" ? ", and 1 nm is 10 Å" : "");
}

void add_shell(const Subject& subject, const std::optional<Shell>& found, Report& report) {
  const Shell shell = found.value_or(Shell{});
  report.add({"first_shell.peak_r"}, shell.peak_r);
  report.add({"first_shell.peak_g"}, shell.peak_g);
  report.add({"first_shell.minimum_r"}, shell.minimum_r);
  report.add({"first_shell.minimum_g"}, shell.minimum_g);
  report.add({"first_shell.coordination"},
             Estimate{{shell.coordination}, {shell.coordination_error}});
  if (!found) {
    report.withhold("first_shell");
    return report.findings.lines.push_back(lack_of_shell(subject));
  }
  report.findings.lines.push_back(fmt::format(
      "first peak{1} at {2:.4g} {0}, first minimum at {3:.4g} {0}, coordination number {4}",
      subject.unit, std::isnan(shell.peak_g) ? "" : fmt::format(" g = {:.3g}", shell.peak_g),
      shell.peak_r, shell.minimum_r,
      describe_coordination(subject, shell.coordination, shell.coordination_error)));
  report.findings.brief = ": " + report.findings.lines.back();
}

/// Says what is missing, with one sentence for each reason, as in "no g or kb: there are no pairs".
Texts describe_missing(const std::map<std::string, std::string>& missing) {
  std::map<std::string, Texts> by_reason;
  for (const auto& [name, reason] : missing) by_reason[reason].push_back(name);
  return transformed(by_reason, [](const auto& entry) {
    const auto& [reason, names] = entry;
    return fmt::format("no {}{}{}{} {}", join_texts(std::span(names).first(names.size() - 1), ", "),
                       names.size() > 1 ? " or " : "", names.back(),
                       reason.starts_with("where") ? "" : ":", reason);
  });
}

/// Near the diagonal of a box, or between two layers, g would be the ratio of next to nothing.
void keep_within_gas(const Subject& subject, Estimate& g, Report& report) {
  constexpr double least_share_of_fullest = 0.02;
  Curve ideal = subject.sums.shell_density;
  if (ideal.empty()) return;
  for (std::int32_t k = 0; k < std::ssize(ideal); ++k) ideal[k] *= subject.geometry.measure(k);
  double least = least_share_of_fullest * std::ranges::max(ideal);
  for (std::int32_t k = subject.geometry.size() - 1; k >= 0; --k) {
    if (ideal[k] > least) {
      least = 0;
    } else {
      g.value[k] = g.error[k] = NAN;
      if (k >= subject.geometry.first())
        report.missing.try_emplace("g", "where an ideal gas of this extent has next to no pairs");
    }
  }
}

void add_remarks(const Subject& subject, const Radial& radial, Report& report) {
  if (radial.lack) {
    for (const std::string& text : describe_missing(report.missing))
      report.comments.emplace_back("RDF", text);
  } else if (!radial.cell_corrected) {
    report.comments.emplace_back("RDF", "kb and s are not corrected for the closed cell");
  }
  if (!(subject.sums.pair_density > 0)) return;
  auto missing = report.missing;
  // The summary has no room for these numbers among partials, sites or windows.
  const Result& result = subject.result;
  if (!radial.tells_integrals || result.rdfs.size() > 1) missing.erase("pair_entropy");
  if (!radial.tells_integrals || !result.rdfs.front().axes.empty()) missing.erase("kb_limit");
  report.findings.remarks = describe_missing(missing);
  if (subject.spec.structure_factor && !radial.cell_corrected && !radial.lack) {
    report.findings.remarks.emplace_back(
        "kb and S(q) are not corrected for the closed cell, as too few neighbours lie beyond this "
        "range");
  }
}

}  // namespace

EnergyUnit energy_unit(std::string_view length_unit) {
  if (length_unit == "σ") return {"ε", 1};
  if (length_unit.ends_with(" units")) return {"k_B × unit of T", 1};
  return {"kJ/mol", gas_constant, "K"};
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

void add_radial(const Subject& subject, Radial radial, Report& report) {
  using enum InTables;
  using enum Shown;
  const RdfSums& sums = subject.sums;
  if (radial.lack) {
    report.missing["kb"] = *radial.lack;
    radial.kb = missing_curve(sums.counts.size());
  }
  // An RDF that has had no frame yet starts from zeros.
  if (!(sums.pair_density > 0) && subject.result.frames() > 0) report.missing["g"] = no_pairs;
  if (report.missing.contains("g")) radial.g = missing_curve(sums.counts.size());
  Estimate n = subject.estimate(
      [](const RdfSums& s) { return running_mean(s.counts, s.ref_atoms); }, &RdfSums::ref_atoms);
  std::optional<Shell> shell;
  if (subject.parts.shell) {
    shell = first_shell(sums, radial.g, n, radial.shell, subject.geometry);
    add_shell(subject, shell, report);
  }
  keep_within_gas(subject, radial.g, report);

  Plot of_g{.shown = always, .height = 340, .guides = {1}, .counts = "counts"};
  if (!sums.excluded.empty()) {
    of_g.companion = "g_excluded";
    of_g.note = "Dotted: excluded pairs";
  }
  Plot of_n{subject.spec.weights ? on_request : unless_heat_maps, "", 170};
  of_n.at_edges = true;
  if (shell) {
    of_n.mark = {shell->minimum_r, shell->coordination};
    of_n.note = "Dots: first minimum, to which n is scaled";
  }
  Plot of_kb{radial.tells_integrals ? unless_heat_maps : on_request,
             "Running Kirkwood–Buff integral",
             170,
             {0}};
  of_kb.at_edges = true;
  const std::string volume = subject.volume_unit();
  report.add({"g", "r", {"g(r)"}, leading, "", std::move(of_g)}, radial.g);
  report.add({"n", "r", {"n(r)"}, leading, "", std::move(of_n)}, std::move(n));
  report.add({"counts", "r", {}, leading}, sums.counts);
  report
      .add({"density", "r", {"ρ(r)", "1/" + volume}, leading, "", {on_request}},
           std::move(radial.density))
      .plot.counts = "counts";
  report.needs["pmf"] = "temperature";
  if (const std::optional<double> temperature = subject.spec.temperature) {
    const EnergyUnit energy = energy_unit(subject.unit);
    report.add({"pmf", "r", {"w(r)", energy.name}, last, "", {always, "", 220, {0}}},
               potential_of_mean_force(radial.g, energy.boltzmann * *temperature));
  }
  report.add({"kb", "r", {"KB(r)", volume}, leading, "", std::move(of_kb)}, std::move(radial.kb));
  report.add({"n_reverse", "r", {}, InTables::never}, running_mean(sums.counts, sums.sel_atoms));
  report.add({"cell_corrected"}, radial.cell_corrected);
  report.add({"kb_limit"}, Estimate());
  report.add({"pair_entropy"}, Estimate());
  const double layers = has_volume(subject.result) ? std::max(layers_of(sums), 1.0) : NAN;
  report.add({"ref_number_density"}, sums.ref_density / layers);
  report.add({"sel_number_density"}, sums.sel_density / layers);

  const Spec& spec = subject.spec;
  const bool ref_is_atoms = spec.ref_centre() == Centre::none;
  const bool sel_is_atoms = spec.sel_centre(subject.result.rdfs[subject.rdf].sel) == Centre::none;
  const auto noun = [](bool is_atoms) { return is_atoms ? " atoms" : " centres"; };
  report.findings.atoms = fmt::format("{:.8g}{} and {:.8g}{}", sums.per_frame(&RdfSums::ref_atoms),
                                      ref_is_atoms == sel_is_atoms ? "" : noun(ref_is_atoms),
                                      sums.per_frame(&RdfSums::sel_atoms), noun(sel_is_atoms));
  add_remarks(subject, radial, report);
}

std::string describe_coordination(const Subject& subject, double mean, double error) {
  const RdfSums& sums = subject.sums;
  if (!subject.spec.partials || sums.is_like() || sums.sel_atoms == 0)
    return with_error(mean, error);
  const double ratio = static_cast<double>(sums.ref_atoms) / static_cast<double>(sums.sel_atoms);
  const RdfLabels& labels = subject.result.rdfs[subject.rdf];
  return fmt::format("{0} {3} around {2}, {1} {2} around {3}", with_error(mean, error),
                     with_error(ratio * mean, ratio * error), species_in(labels.ref),
                     species_in(labels.sel));
}

void warn_of_energy_unit(const Result& result, const Warn& warn) {
  if (!result.spec.temperature || !result.length_unit.ends_with(" units")) return;
  warn(
      compose("the input's units are not known, so pmf is −T ln g with k_B = 1; if {} is in K, "
              "name the unit of length with {} to get kJ/mol",
              option("temperature"), option("unit")));
}

}  // namespace gofr
