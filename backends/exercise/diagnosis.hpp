// Finds the smallest case that a kernel gets wrong, and what the likely cause is.
#pragma once

#include <optional>

#include "gofr/core/backend.hpp"
#include "gofr/core/counts.hpp"

namespace gofr::backends::exercise {

/// Makes one frame of atoms at random places, with a range of half the cell. A larger case begins
/// with the atoms of a smaller one.
BatchBuffer make_case(int atoms, int bins, const Cell& cell);

Counts counts_of(Backend& backend, const Batch& batch);

/// Returns some lines for the learner, or nothing if all the counts are right.
std::optional<std::string> find_fault(Backend& kernel);

}  // namespace gofr::backends::exercise
