// A measure is one analysis: its checks, what it counts, and the numbers that it derives.
#pragma once

#include "gofr/analysis/measures/counted.hpp"
#include "gofr/analysis/report/subject.hpp"

namespace gofr {

/// What one RDF takes from a batch.
struct Term {
  const Spec& spec;
  const Geometry& geometry;
  const Counted& batch;
  RdfPlace place;
  /// These are the arrays that the measure's question has found for this RDF.
  std::span<const Frequencies> answer;
};

/// How the histogram of distances is counted, for captions and for the summary.
struct Counting {
  /// The first item of a caption, as in "normalisation: pairs".
  std::string caption;
  /// The summary says this where the host's search has counted in place of a backend.
  std::string on_host = "lists of neighbours";
  /// Which periodic images count: "nearest" or "all".
  std::string images = "nearest";
};

/// An object has no state, and serves every result.
class Measure : public Interface {
 public:
  [[nodiscard]] virtual bool applies(const Spec& spec) const = 0;

  /// Throws UsageError for options that it cannot be combined with.
  virtual void check(const Spec& /*spec*/) const {}

  /// Throws Error if a cell is too small for it.
  virtual void check_cell(const Spec& /*spec*/, const Cell& /*cell*/) const {}

  /// Returns what it asks about the neighbours in each batch, or nothing if it takes the pair
  /// histograms.
  [[nodiscard]] virtual std::optional<Question> question(const Spec& /*spec*/) const { return {}; }

  /// If this is not 0, its question is asked about all the sites of `--each` as one group of
  /// centres, in so many bins.
  [[nodiscard]] virtual std::int32_t pooled_bins() const { return 0; }

  /// Adds a batch to the sums of one RDF. Batches come in the order of their frames.
  virtual void add(const Term& term, RdfSums& sums) const = 0;

  /// Adds its quantities to the report of one RDF.
  virtual void derive(const Subject& subject, Report& report) const = 0;

  /// Warns of values that no system can have, and of options that make a curve misleading.
  virtual void warn_of(const Result& /*result*/, const Warn& /*warn*/) const {}

  /// Only the measure that gives g is asked this.
  [[nodiscard]] virtual Counting counting(const Spec& /*spec*/) const { return {}; }

  /// Returns the names that it keeps tallies under.
  [[nodiscard]] virtual Texts tally_names() const { return {}; }

  /// Returns what sums from a file lack, as in "each atom's number of neighbours", if anything.
  [[nodiscard]] virtual std::optional<std::string> damage(const Result& /*result*/,
                                                          const RdfSums& /*sums*/) const {
    return std::nullopt;
  }
};

using Measures = std::vector<const Measure*>;

const Measures& all_measures();

/// Returns those that apply. The first is the one that gives g.
Measures measures_of(const Spec& spec);

/// Throws UsageError if the spec, or one of its measures, is wrong whatever the input.
void check_spec(const Spec& spec);

/// Throws Error if a cell, projected if the spec has a plane, is too small for one of its measures.
void check_cell_for(const Spec& spec, const Cell& cell);

}  // namespace gofr
