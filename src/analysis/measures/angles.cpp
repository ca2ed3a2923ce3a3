// The distribution of the angles at each centre, between every two of its neighbours within a
// cutoff.

#include "gofr/analysis/measures/measure.hpp"
#include "gofr/analysis/results/scatterers.hpp"

namespace gofr {
namespace {

constexpr std::size_t max_angle_bins = 18'000;
// The second tally is around the neighbours, and only a partial of two species has it.
constexpr std::array angle_tallies{"angle_counts", "angle_counts_reverse"};

/// Adds one direction's quantities, and returns the summary's words for them.
std::string add_angles(const Subject& subject, const std::string& tally, const std::string& suffix,
                       Plot plot, Report& report) {
  const std::size_t bins = subject.spec.angle_bins;
  const double width = 180 / static_cast<double>(bins);
  const auto total = [&](const RdfSums& sums) { return sums.tallies[tally].total(); };
  const auto counts_of = [&](const RdfSums& sums) {
    Counts counts = sums.tallies[tally];
    counts.resize(bins);
    return counts;
  };
  const Estimate p = subject.estimate(
      [&](const RdfSums& sums) {
        Curve shares = reals(counts_of(sums));
        const double all = static_cast<double>(total(sums)) * width;
        for (double& share : shares) share /= all;
        return shares;
      },
      total);
  plot.name = "angles" + suffix;
  plot.counts = "angles.counts" + suffix;
  report.add(
      {"angles.counts" + suffix, "angles.theta", {}, InTables::last, "angle_counts" + suffix},
      counts_of(subject.sums));
  report.add({"angles.p" + suffix,
              "angles.theta",
              {"p(θ)", "1/°"},
              InTables::last,
              "angle_p" + suffix,
              plot},
             p);
  if (total(subject.sums) == 0) {
    report.missing["angles.p" + suffix] = "no centre has two neighbours within the cutoff";
    return "none";
  }
  double mean = 0;
  for (std::size_t k = 0; k < bins; ++k)
    mean += (static_cast<double>(k) + 0.5) * width * p.value[k] * width;
  const auto highest = static_cast<double>(std::ranges::max_element(p.value) - p.value.begin());
  return fmt::format("most often {:.4g}°, on average {:.4g}°", (highest + 0.5) * width, mean);
}

class AnglesMeasure final : public Measure {
 public:
  [[nodiscard]] bool applies(const Spec& spec) const override {
    return spec.angles || spec.angle_bins != Spec().angle_bins;
  }

  void check(const Spec& spec) const override {
    if (!spec.angles) throw UsageError(option("angle_bins") + " needs " + option("angles"));
    if (!spec.cutoff) {
      throw UsageError(compose("{} needs {}, which says how far a centre's neighbours may be",
                               option("angles"), option("cutoff")));
    }
    if (spec.angle_bins > max_angle_bins)
      throw UsageError(compose("{} must be at most {}", option("angle_bins"), max_angle_bins));
    if (spec.counts_pairs()) return;
    throw UsageError(compose("{} takes no {}, since an angle has one atom at its corner",
                             option("angles"), option("surface")));
  }

  [[nodiscard]] std::optional<Question> question(const Spec& spec) const override {
    return NeighbourAngles{spec.cutoff.value(), spec.angle_bins, spec.partials.has_value()};
  }

  void add(const Term& term, RdfSums& sums) const override {
    for (std::size_t way = 0; way < angle_tallies.size(); ++way) {
      Frequencies& counts = sums.tallies[angle_tallies[way]] += trimmed(term.answer[way]);
      if (!counts.empty()) counts.resize(term.spec.angle_bins);
    }
  }

  void derive(const Subject& subject, Report& report) const override {
    const Spec& spec = subject.spec;
    Curve theta(spec.angle_bins);
    for (std::size_t k = 0; k < theta.size(); ++k)
      theta[k] = (static_cast<double>(k) + 0.5) * 180 / static_cast<double>(theta.size());
    report.add({"angles.theta", "angles.theta", {"θ", "°"}, InTables::last, "theta"},
               std::move(theta));
    const std::string within = fmt::format("within {:g} {}", spec.cutoff.value_or(0), subject.unit);
    Plot plot{Shown::always, "Angles " + within, 240};
    if (!spec.partials) {
      return report.findings.tell("angles " + within + ": " +
                                  add_angles(subject, angle_tallies[0], "", plot, report));
    }
    const RdfLabels& labels = subject.result.rdfs[subject.rdf];
    const std::array species{species_in(labels.ref), species_in(labels.sel)};
    for (const std::size_t corner : {0, 1}) {
      const bool is_again = corner == 1 && labels.ref == labels.sel;
      plot.title =
          fmt::format("Angles {}, at the {} species", within, corner == 0 ? "first" : "second");
      plot.species = fmt::format("{1}–{0}–{1}", species[corner], species[1 - corner]);
      const std::string text = add_angles(subject, angle_tallies[is_again ? 0 : corner],
                                          corner == 0 ? "" : "_reverse", plot, report);
      if (text != "none" && !is_again) report.findings.tell(plot.species + " angles: " + text);
    }
  }

  [[nodiscard]] Texts tally_names() const override {
    return {angle_tallies.begin(), angle_tallies.end()};
  }

  [[nodiscard]] std::optional<std::string> damage(const Result& result,
                                                  const RdfSums& sums) const override {
    for (const char* name : angle_tallies) {
      const std::size_t size = sums.tallies[name].size();
      if (size > 0 && size != result.spec.angle_bins) return "one count for each bin of the angles";
    }
    return std::nullopt;
  }
};

}  // namespace

const Measure& angles_measure = AnglesMeasure();

}  // namespace gofr
