// Finds and names the atoms, residues or molecules that get an RDF each.
#pragma once

#include "gofr/analysis/binding/grouping.hpp"

namespace gofr {

/// Gives a group to each that has an atom which `spec.ref` can select, in the order of their first
/// such atoms. Throws Error if they are too many, or if the topology lacks the unit of `spec.each`.
void split_into_sites(const Spec& spec, const Topology& topology, Grouping& grouping);

}  // namespace gofr
