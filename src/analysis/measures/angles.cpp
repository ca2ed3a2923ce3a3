// The distribution of the angles at each centre, between every two of its neighbours within a
// cutoff.
#include <cmath>
#include <numbers>
#include <utility>

#include "gofr/analysis/measures/measure.hpp"
#include "gofr/analysis/results/scatterers.hpp"

namespace gofr {
namespace {

constexpr std::size_t max_angle_bins = 18'000;
// The second tally is around the neighbours, and only a partial of two species has it.
constexpr std::array angle_tallies{"angle_counts", "angle_counts_reverse"};

// The pairs among a centre's first arms come from a table, since the ends of many short loops are
// each mispredicted.
constexpr std::size_t few_arms = 16;
constexpr auto first_pairs = [] {
  std::array<std::array<std::uint8_t, 2>, few_arms*(few_arms - 1) / 2> pairs{};
  for (std::uint8_t j = 1, k = 0; j < few_arms; ++j) {
    for (std::uint8_t i = 0; i < j; ++i) pairs[k++] = {i, j};
  }
  return pairs;
}();

/// Finds an angle's bin from its cosine, which is several times as fast as taking the angle.
class AngleBins {
 public:
  explicit AngleBins(std::size_t count) : upper_edges_(count), guesses_(32 * count + 1) {
    // An angle that lies on an edge on paper belongs to the bin above, however its cosine rounds.
    for (std::size_t k = 0; k + 1 < count; ++k)
      upper_edges_[k] =
          std::cos(std::numbers::pi * static_cast<double>(k + 1) / static_cast<double>(count)) +
          1e-14;
    upper_edges_.back() = -2;
    steps_ = static_cast<double>(guesses_.size() - 1) / 2;
    for (std::size_t k = 1; k < guesses_.size(); ++k)
      guesses_[k] = settle(1 - static_cast<double>(k) / steps_ + 1e-12, guesses_[k - 1]);
  }

  /// The cosines wait in a list, since finding bins is quickest in one long loop.
  void operator()(std::span<Vec3d> arms, std::span<const std::size_t> ends,
                  std::span<std::uint64_t> counts) const {
    for (Vec3d& arm : arms)
      arm = 1 / std::sqrt(arm.x * arm.x + arm.y * arm.y + arm.z * arm.z) * arm;
    std::array<double, 1024> cosines;  // NOLINT(*-member-init)
    std::size_t size = 0;
    const auto add = [&](const Vec3d& a, const Vec3d& b) {
      cosines[size++] = a.x * b.x + a.y * b.y + a.z * b.z;
      if (size == cosines.size()) count({cosines.data(), std::exchange(size, 0)}, counts);
    };
    for (std::size_t start = 0; const std::size_t end : ends) {
      const std::span own = arms.subspan(start, end - start);
      const std::size_t few = std::min(own.size(), few_arms);
      for (const auto& [i, j] : std::span(first_pairs).first((few * few - few) / 2))
        add(own[i], own[j]);
      for (std::size_t j = few; j < own.size(); ++j) {
        for (std::size_t i = 0; i < j; ++i) add(own[i], own[j]);
      }
      start = end;
    }
    count({cosines.data(), size}, counts);
  }

 private:
  void count(std::span<const double> cosines, std::span<std::uint64_t> counts) const {
    for (const double cosine : cosines) {
      // Two atoms on one spot have no direction, and so make no angle.
      if (std::isnan(cosine)) continue;
      ++counts[settle(cosine, guesses_[static_cast<std::int32_t>((1 - cosine) * steps_)])];
    }
  }

  [[nodiscard]] std::uint32_t settle(double cosine, std::uint32_t bin) const {
    // One step is common, and so takes no branch.
    bin += cosine <= upper_edges_[bin] ? 1 : 0;
    while (cosine <= upper_edges_[bin]) ++bin;
    return bin;
  }

  /// These are the cosines of the bins' upper edges.
  Curve upper_edges_;
  /// These are the lowest bins of equal steps of the cosine, from 1 down to −1.
  std::vector<std::uint16_t> guesses_;
  double steps_;
};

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
    return Neighbourhoods{spec.cutoff.value(), spec.angle_bins, AngleBins(spec.angle_bins),
                          spec.partials.has_value()};
  }

  void add(const Term& term, RdfSums& sums) const override {
    for (std::size_t way = 0; way < angle_tallies.size(); ++way)
      sums.tallies[angle_tallies[way]] += term.answer[way];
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
