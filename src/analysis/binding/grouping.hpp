// Lays a spec out as groups of sites, and histograms of pairs of groups.
#pragma once

#include "gofr/analysis/measures/measure.hpp"
#include "gofr/analysis/spec/species.hpp"
#include "gofr/input/selection/selector.hpp"

namespace gofr {

struct Grouping {
  Recipe recipe;
  /// The text of each group's selection.
  std::vector<std::string> selections;
  std::vector<RdfPlace> rdfs;
  /// The names of the groups that the centres are split into, if they are, as in "ARG2:NH1", "ARG2"
  /// or "molecule 3". No two are alike.
  std::vector<std::string> sites;
  /// Whether a frame with centres has told which of the `rdfs` are uneven.
  bool is_surveyed = false;

  [[nodiscard]] std::vector<RdfLabels> labels() const;
};

/// `species` is for partials, and `topology` for sites. Throws Error if there are too many of
/// either.
Grouping make_grouping(const Spec& spec, std::span<const Species> species = {},
                       const Topology& topology = {}, IndexGroups index = {});

}  // namespace gofr
