// Lays a spec out as groups of sites, and histograms of pairs of groups.
#pragma once

#include "gofr/analysis/results/result.hpp"
#include "gofr/analysis/spec/species.hpp"
#include "gofr/input/selection/selector.hpp"

namespace gofr {

/// The groups of an RDF's centres and neighbours, and the histogram of the two.
struct RdfPlace {
  std::int32_t ref = 0;
  std::int32_t sel = 0;
  std::size_t histogram = 0;
};

struct Grouping {
  Recipe recipe;
  /// The text of each group's selection.
  std::vector<std::string> selections;
  std::vector<RdfPlace> rdfs;
  /// The names of the groups that the centres are split into, if they are.
  std::vector<std::string> sites;

  [[nodiscard]] std::vector<RdfLabels> labels() const;
};

/// `species` is for partials, and `topology` for sites. Throws Error if there are too many of
/// either.
Grouping make_grouping(const Spec& spec, std::span<const Species> species = {},
                       const Topology& topology = {}, IndexGroups index = {});

}  // namespace gofr
