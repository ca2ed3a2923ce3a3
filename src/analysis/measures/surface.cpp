// The distance of each neighbour to the nearest of the centres, which are one surface.
#include "gofr/analysis/measures/measure.hpp"

namespace gofr {
namespace {

class SurfaceMeasure final : public Measure {
 public:
  [[nodiscard]] bool applies(const Spec& spec) const override { return spec.surface; }

  void check(const Spec& spec) const override {
    const auto refuse = [](const Message& other, const char* reason) {
      throw UsageError(compose("{} takes no {}, since {}", option("surface"), other, reason));
    };
    const char* no_pairs = "its g is of distances to a surface, and not of pairs";
    if (spec.weights) refuse(option("weights"), no_pairs);
    if (spec.with_implied().structure_factor) refuse(option("structure_factor"), no_pairs);
    if (spec.norm != Normalisation::pairs) refuse(option("norm"), no_pairs);
    if (spec.all_images) refuse(option("all_images"), "only the nearest image of all counts");
    if (!spec.partials) return;
    throw UsageError(compose("{} takes no {}, since all of {} is one surface; repeat {} instead",
                             option("surface"), option("partials"), option("ref"), option("sel")));
  }

  [[nodiscard]] std::optional<Question> question(const Spec& spec) const override {
    return NearestCentres{spec.plane};
  }

  // Without any centre, a frame's neighbours have no distance, and are not counted.
  void add(const Term& term, RdfSums& sums) const override {
    const auto& [spec, geometry, batch, place, answer] = term;
    for (std::size_t k = 0; k < std::min(answer[0].size(), sums.counts.size()); ++k)
      sums.counts[k] += answer[0][k];
    sums.tallies["probes"] += answer[1];
    for (std::size_t f = 0; f < batch.frames.size(); ++f) {
      const std::uint64_t centres = batch.atoms(f, place.ref) > 0 ? 1 : 0;
      const std::uint64_t sel = centres * batch.atoms(f, place.sel);
      sums.add_frame(centres, sel, sel, geometry.measure(batch.frames[f].shape.cell));
    }
  }

  [[nodiscard]] Texts tally_names() const override { return {"probes"}; }

  [[nodiscard]] std::optional<std::string> damage(const Result& result,
                                                  const RdfSums& sums) const override {
    const Frequencies& probes = sums.tallies["probes"];
    if (std::ssize(probes) == result.geometry().size() + 1) return std::nullopt;
    if (probes.empty() && sums.ref_atoms == 0) return std::nullopt;
    return "one count of probes for each bin, and one more";
  }
};

}  // namespace

const Measure* surface_measure() {
  static const SurfaceMeasure measure;
  return &measure;
}

}  // namespace gofr
