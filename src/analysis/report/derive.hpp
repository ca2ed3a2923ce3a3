// Turns a result's sums into reports. Each measure has one function that does so, in its own file.
// docs/definitions.md gives the formulas.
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

/// The RDF that a report is about.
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
  template <class Weight = double>
  [[nodiscard]] Estimate estimate(const std::function<Curve(const RdfSums&)>& formula,
                                  Weight RdfSums::* weight = &RdfSums::pair_density) const {
    Curve value = formula(sums);
    Scatter scatter(value.size(), result.sources);
    for (const Block& block : result.blocks_in(rdf % result.windows())) {
      const RdfSums& own = block.sums[rdf / result.windows()];
      if (own.*weight > 0) scatter.add(block, formula(own), static_cast<double>(own.*weight));
    }
    return {std::move(value), scatter.error()};
  }

  /// Returns "Å³", or "Å²" in a plane.
  [[nodiscard]] std::string volume_unit() const {
    return unit + (geometry.is_planar() ? "²" : "³");
  }
};

/// How the histogram of distances is counted, for captions and for the summary.
struct Counting {
  /// The first item of a caption, as in "normalisation: pairs".
  std::string caption;
  /// What the host does in place of a backend. It is empty if a backend counts.
  std::string on_host;
  /// Which periodic images count: "nearest" or "all".
  std::string images = "nearest";
  /// If false, all of a frame's centres act as one, and a neighbour counts only once.
  bool counts_pairs = true;
};

/// What a measure adds to the outputs. Only `derive` is required.
struct Derivation {
  void (*derive)(const Subject&, Report&);
  /// Warns of values that no system can have, and of options that make a curve misleading.
  void (*warn)(const Result&, const Warn&);
  /// The measure that fills the histogram of distances has this, and the further ones do not.
  Counting (*counting)(const Spec&);
};

extern const Derivation pairs_derivation;
extern const Derivation surface_derivation;
extern const Derivation coordination_derivation;

Counting counting_of(const Spec& spec);

/// Returns a function that derives the report of any RDF of `result`, which must outlive it.
std::function<Report(std::size_t)> reports_of(const Result& result, Parts parts = {});

inline Report report_of(const Result& result, std::size_t rdf = 0, Parts parts = {}) {
  return reports_of(result, parts)(rdf);
}

/// Gives the warnings of each measure.
void warn_of_curves(const Result& result, const Warn& warn);

/// Returns the warnings that a result keeps, and then those of its curves.
std::vector<Message> all_warnings(const Result& result);

}  // namespace gofr
