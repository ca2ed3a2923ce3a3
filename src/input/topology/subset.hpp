// The part of a topology that a trajectory of some of its atoms needs.
#pragma once

#include <span>

#include "gofr/input/topology/topology.hpp"

namespace gofr {

/// Keeps these atoms, each of which must be named once. Molecules and the paths along bonds stay as
/// they were, even where the atoms that joined them are gone.
Topology subset(const Topology& whole, std::span<const std::int32_t> atoms);

}  // namespace gofr
