// Adds a counted batch to the sums of each RDF in a block.
#pragma once

#include "gofr/analysis/binding/grouping.hpp"
#include "gofr/analysis/runtime/batch_slot.hpp"

namespace gofr {

/// Adds the histograms, less the pairs that are excluded.
void fold_pairs(const Counted& batch, std::span<const RdfPlace> rdfs, Block& block);

/// Adds all else that a frame brings, once however many parts it was counted in.
void fold_frames(const Counted& batch, std::span<const RdfPlace> rdfs, const Spec& spec,
                 Block& block);

}  // namespace gofr
