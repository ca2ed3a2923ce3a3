// Finds the elements and masses that a job depends on, and says which of them are guesses.
#pragma once

#include "gofr/analysis/spec/spec.hpp"
#include "gofr/input/selection/selector.hpp"

namespace gofr {

/// Throws Error, with the remedy, if a selection by element may miss an atom because its element is
/// in doubt, as `element Ca` may miss an atom named CA.
void require_elements(const Recipe& recipe, const Topology& topology);

/// Gives `warn` a note of each guessed element and mass that the result depends on.
void note_guesses(const Spec& spec, const Recipe& recipe, const Topology& topology,
                  const Warn& warn);

}  // namespace gofr
