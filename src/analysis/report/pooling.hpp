// Regroups a result's sums: RDFs along an axis together, each block apart, or a partial turned
// round.
#pragma once

#include "gofr/analysis/results/result.hpp"

namespace gofr {

/// The RDFs of a result, as series that run along one of its axes, such as the sites.
struct Series {
  /// The axis with the most labels. It is empty if the result has no axis.
  std::string axis;
  /// The RDFs of each series, in order.
  std::vector<std::vector<std::size_t>> rdfs;
};

Series series_of(const Result& result);

/// Returns a result whose one RDF has the sums of all these. It has no weights, since those need
/// all the partials.
Result pooled(const Result& result, std::span<const std::size_t> rdfs);

/// Returns a result for each block that has frames, with the RDFs of the block's window.
std::vector<Result> split_into_blocks(const Result& result);

/// Returns a copy in which one partial has its two species swapped, or nothing without partials.
std::optional<Result> reversed_partial(const Result& result, std::size_t rdf);

/// Returns the mean of N / V for each species or selection.
std::map<std::string, double> number_densities(const Result& result);

/// Returns N over the mean of N / V, which is the harmonic mean of the cell's volume.
double mean_volume(const Result& result);

}  // namespace gofr
