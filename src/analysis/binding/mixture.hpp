// Tells one species of free particles from all else, since only that has a pair entropy.
#pragma once

#include "gofr/input/selection/expression.hpp"
#include "gofr/input/selection/mask.hpp"
#include "gofr/input/topology/topology.hpp"

namespace gofr {

/// Whether the `chosen` atoms, or their `centres`, are of several species, share molecules, or have
/// more than traces of other molecules beside them. What the topology does not tell counts as
/// alike.
bool shows_mixture(const Topology& topology, const Mask& chosen, Centre centres);

}  // namespace gofr
