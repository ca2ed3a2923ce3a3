// Finds and names the atoms, residues or molecules that get an RDF each.
#pragma once

#include "gofr/analysis/spec/spec.hpp"
#include "gofr/input/selection/selector.hpp"

namespace gofr {

struct NamedSplit {
  Split split;
  /// As in "ARG2:NH1", "ARG2" or "molecule 3". No two are alike.
  std::vector<std::string> names;
};

/// Those with an atom that `spec.ref` can select, in the order of their first such atoms. Throws
/// Error past `max_sites`, or if the topology lacks the unit of `spec.each`.
NamedSplit find_sites(const Spec& spec, const Topology& topology, const IndexGroups& index);

}  // namespace gofr
