// Settles what a spec's molecules are, and warns where a topology's bonds or labels fall short.
#pragma once

#include "gofr/analysis/spec/spec.hpp"

namespace gofr {

/// Puts residues in the place of the spec's molecules if the topology has only those, and returns
/// whether it did. A GRO file of a liquid has no bonds, but each of its residues is a molecule.
bool let_residues_stand_in(Spec& spec, const Topology& topology, const Warn& warn);

/// Warns of bonds that may be missing, of units that are single atoms, and of atoms in no partial.
void warn_of_topology(const Spec& spec, const Topology& topology, const Warn& warn);

}  // namespace gofr
