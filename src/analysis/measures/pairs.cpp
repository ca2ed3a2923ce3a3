// The distances of all pairs of a centre and a neighbour: the plain RDF.
#include "gofr/analysis/measures/measure.hpp"

namespace gofr {
namespace {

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
  const bool like = place.ref == place.sel;
  const std::uint64_t ref = batch.atoms(f, place.ref);
  const std::uint64_t sel = batch.atoms(f, place.sel);
  std::uint64_t shared = like ? ref : 0;
  std::uint64_t excluded = 0;
  if (const Sites* sites = batch.frames[f].sites.get()) {
    const std::uint64_t self = sites->self_pairs[place.histogram];
    shared += self;
    if (spec.exclude.any()) {
      excluded = (like ? 2 : 1) * sites->excluded.totals[place.histogram] - self;
    }
    (spec.exclude.any() ? sums.excluded : sums.counts)[0] -= self;
  }
  if (spec.keeps_self_pairs()) sums.counts[0] += shared;
  const std::uint64_t pairs = ref * sel - (spec.divides_by_product() ? 0 : shared + excluded);
  sums.add_frame(ref, sel, pairs, geometry.measure(batch.frames[f].shape.cell));
  sums.shared_atoms += shared;
  sums.excluded_pairs += excluded;
}

class PairsMeasure final : public Measure {
 public:
  [[nodiscard]] bool applies(const Spec& spec) const override { return spec.counts_pairs(); }

  [[nodiscard]] std::optional<Question> question(const Spec& /*spec*/) const override {
    return std::nullopt;
  }

  void add(const Term& term, RdfSums& sums) const override {
    add_histogram(term.batch, term.place, sums);
    if (term.batch.part.index > 0) return;
    for (std::size_t f = 0; f < term.batch.frames.size(); ++f) add_weights(term, f, sums);
  }
};

}  // namespace

const Measure* pairs_measure() {
  static const PairsMeasure measure;
  return &measure;
}

}  // namespace gofr
