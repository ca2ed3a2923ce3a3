// Van Hove's function. Its distinct part is the plain RDF of frames that the runtime has paired up,
// so this measure adds the self part: each site's distance from where it was.

#include "gofr/analysis/measures/measure.hpp"
#include "gofr/analysis/results/compatibility.hpp"
#include "gofr/analysis/results/confinement.hpp"

namespace gofr {
namespace {

constexpr const char* self_distances = "self_distances";
// If the median encloses more of the cell, many sites have come back from the other side.
constexpr double most_share_of_cell = 0.1;

Counts self_counts_of(const RdfSums& sums) {
  Counts counts = sums.tallies[self_distances];
  counts.resize(sums.counts.size());
  return counts;
}

/// Returns the probability for each unit of length. Sites that have left the range count in its
/// norm.
Curve self_probability(const RdfSums& sums, const Geometry& geometry) {
  Curve p = reals(self_counts_of(sums));
  for (std::int32_t k = 0; k < geometry.size(); ++k)
    p[k] /= static_cast<double>(sums.shared_atoms) * (geometry.edge(k + 1) - geometry.edge(k));
  return p;
}

void tell_of_median(const Subject& subject, Findings& findings) {
  const RdfSums& sums = subject.sums;
  // The bins do not tell the sites that stay below r_min from those that leave the range.
  if (sums.shared_atoms == 0 || subject.spec.rmin > 0) return;
  const Counts counts = self_counts_of(sums);
  std::int32_t k = 0;
  for (std::uint64_t within = 0; k < subject.geometry.size(); ++k) {
    if (2 * (within += counts[k]) >= sums.shared_atoms) break;
  }
  const auto tell = [&](const char* side, std::int32_t edge) {
    findings.tell(fmt::format("half have moved {} {:.4g} {}", side, subject.geometry.edge(edge),
                              subject.unit));
  };
  // A minimum image is never further than the site has gone, so a lower bound always holds.
  const double share_of_cell =
      subject.geometry.measure(0, k) * sums.ref_density / static_cast<double>(sums.ref_atoms);
  const bool is_told = k < subject.geometry.size() &&
                       (share_of_cell < most_share_of_cell || is_cluster(subject.result));
  is_told ? tell("under", k + 1) : tell("over", k);
}

class VanHoveMeasure final : public Measure {
 public:
  [[nodiscard]] bool applies(const Spec& spec) const override { return spec.lags.has_value(); }

  void check(const Spec& spec) const override {
    const auto refuse = [](const char* other, const char* reason) {
      throw UsageError("{} takes no {}, since {}", option("lags"), option(other), reason);
    };
    const char* at_one_time = "that is of the atoms at one time";
    if (!spec.counts_pairs()) refuse("surface", at_one_time);
    if (spec.angles) refuse("angles", at_one_time);
    if (spec.cutoff)
      refuse("cutoff", "that is of the atoms at one time; read the column n instead");
    if (spec.weights) refuse("weights", at_one_time);
    if (spec.with_implied().structure_factor) refuse("structure_factor", at_one_time);
    if (spec.temperature) refuse("temperature", "a free energy is of the atoms at one time");
    if (spec.keeps_self_pairs()) refuse("bootcamp", "the self part has a column of its own");
  }

  // The plain RDF has taken each site's pair with itself from bin 0, but here it lies further out.
  void add(const Term& term, RdfSums& sums) const override {
    if (term.batch.part.index > 0) return;
    Counts& holder = term.spec.exclude.any() ? sums.excluded : sums.counts;
    const std::span self =
        std::span(term.batch.self).subspan(term.place.histogram * holder.size(), holder.size());
    for (const CountedFrame& frame : term.batch.frames)
      holder[0] += frame.sites->self_pairs[term.place.histogram];
    std::ranges::transform(holder, self, holder.begin(), std::minus());
    sums.tallies[self_distances] += self;
  }

  void derive(const Subject& subject, Report& report) const override {
    const RdfSums& sums = subject.sums;
    const auto& axes = subject.result.rdfs[subject.rdf].axes;
    const double lag =
        axes.contains(lag_axis) ? to_number<double>(axes.at(lag_axis)).value_or(NAN) : 0;
    report.add({"lag"}, lag);
    report.add({"self_counts", "r"}, self_counts_of(sums));
    const Estimate p = subject.estimate(
        [&](const RdfSums& some) { return self_probability(some, subject.geometry); },
        &RdfSums::shared_atoms);
    // At a lag of 0 nothing has moved, and that spike would flatten all other curves.
    Plot plot{Shown::always, "Self part: how far each centre has moved", 240};
    plot.is_hidden = lag == 0;
    plot.counts = "self_counts";
    report.add({"self_p", "r", {"p(r)", "1/" + subject.unit}, InTables::last, "", plot}, p);
    if (sums.shared_atoms == 0) report.missing["self_p"] = "no centre is among the neighbours";
    if (lag == 0) return;
    for (const char* name : {"kb_limit", "pair_entropy"}) {
      report.add({name}, Estimate());
      report.missing[name] = "it is of the atoms at one time";
    }
    tell_of_median(subject, report.findings);
  }

  void warn_of(const Result& result, const Warn& warn) const override {
    const auto are_slices = [](const Source& a, const Source& b) {
      return is_same_trajectory(a, b) &&
             (a.frames.last() < b.frames.first || b.frames.last() < a.frames.first);
    };
    if (std::ranges::adjacent_find(result.sources, are_slices) == result.sources.end()) return;
    warn(
        compose("each slice of the trajectory has only its own origins, so the lags have fewer "
                "than in one run; to share a run out, use MPI or let the parts take turns with {}",
                option("step")));
  }

  [[nodiscard]] Texts tally_names() const override { return {self_distances}; }

  [[nodiscard]] std::optional<std::string> damage(const Result& /*result*/,
                                                  const RdfSums& sums) const override {
    const Frequencies& self = sums.tallies[self_distances];
    if (self.total() <= sums.shared_atoms && self.size() <= sums.counts.size()) return std::nullopt;
    return "a self part that fits its atoms and its bins";
  }
};

}  // namespace

const Measure& van_hove_measure = VanHoveMeasure();

}  // namespace gofr
