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

  /// Applies `formula` to the whole, and to each block for the error. `weight` weighs the blocks.
  template <class Weight = double RdfSums::*>
  [[nodiscard]] Estimate estimate(const std::function<Curve(const RdfSums&)>& formula,
                                  const Weight& weight = &RdfSums::pair_density) const {
    Curve value = formula(sums);
    Scatter scatter(value.size(), result.sources);
    for (const Block& block : result.blocks_in(rdf % result.windows())) {
      const RdfSums& own = block.sums[rdf / result.windows()];
      const auto share = static_cast<double>(std::invoke(weight, own));
      if (share > 0) scatter.add(block, formula(own), share);
    }
    return {std::move(value), scatter.error()};
  }

  /// Returns "Å³", or "Å²" in a plane.
  [[nodiscard]] std::string volume_unit() const {
    return unit + (geometry.is_planar() ? "²" : "³");
  }
};

}  // namespace gofr
