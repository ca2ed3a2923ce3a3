// The RDF that a report is about. docs/definitions.md gives the formulas of what is derived.
#pragma once

#include "gofr/analysis/report/report.hpp"

namespace gofr {

class StructureFactor;

/// The slow parts of a report, which a caller may do without.
struct Parts {
  /// Without the curves, only the further measures are derived, such as that at a cutoff.
  bool curves = true;
  bool shell = true;
  bool by_q = true;
};

struct Subject {
  const Result& result;
  std::size_t rdf;
  Parts parts;
  /// All RDFs share the transform to S(q). It is null unless S(q) is wanted.
  const StructureFactor* transform;
  const Spec& spec = result.spec;
  const std::string& unit = result.length_unit;
  Geometry geometry = result.geometry();
  /// The sums over all its blocks.
  RdfSums sums = result.total(rdf);
  std::vector<Sample> samples = samples_in(result, rdf % result.windows());
  /// The worst that any of its estimates has had.
  mutable Doubt doubt = Doubt::none;

  /// Applies `formula` to the whole, and to each block for the error. `weight` weighs the blocks.
  template <class Weight = double RdfSums::*>
  [[nodiscard]] Estimate estimate(const std::function<Curve(const RdfSums&)>& formula,
                                  const Weight& weight = &RdfSums::pair_density) const {
    return estimate_beside(
        rdf, [&](const RdfSums& own, const RdfSums&) { return formula(own); }, weight);
  }

  /// The same for a formula that also takes the sums of another RDF of the same window.
  template <class Formula, class Weight = double RdfSums::*>
  [[nodiscard]] Estimate estimate_beside(std::size_t other, const Formula& formula,
                                         const Weight& weight = &RdfSums::pair_density) const {
    Curve value = other == rdf ? formula(sums, sums) : formula(sums, result.total(other));
    Scatter scatter(value.size(), result.sources);
    std::array<RdfSums, 2> rooms;
    for (const Sample& sample : samples) {
      const RdfSums& own = sums_of(sample, rdf / result.windows(), rooms[0]);
      const RdfSums& beside =
          other == rdf ? own : sums_of(sample, other / result.windows(), rooms[1]);
      const auto share = static_cast<double>(std::invoke(weight, own));
      if (share > 0) scatter.add(sample.front(), formula(own, beside), share);
    }
    doubt = std::max(doubt, scatter.doubt());
    return {std::move(value), scatter.error()};
  }

  /// Returns "Å³", or "Å²" in a plane.
  [[nodiscard]] std::string volume_unit() const {
    return unit + (geometry.is_planar() ? "²" : "³");
  }
};

}  // namespace gofr
