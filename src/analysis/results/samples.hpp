// How many samples a run's errors come from, and which blocks of frames make up each of them.
#pragma once

#include "gofr/analysis/results/result.hpp"

namespace gofr {

/// Fewer blocks to a replica cannot tell their correlation from chance.
inline constexpr std::size_t fewest_to_correlate = 12;
inline constexpr std::size_t full_blocks = 20;
inline constexpr std::size_t few_blocks = 5;

/// Whether `full_blocks` cost little beside counting so many frames, which is 0 if it is not known.
bool affords_full_blocks(const Result& result, std::size_t frames);

/// Returns the number of blocks that a window of so many frames has by default.
std::size_t usual_blocks(std::size_t frames, bool affords_full);

using Sample = std::span<const Block>;

/// Each block of a window is a sample. But the slices of one trajectory keep all their blocks, so
/// that the order of merging does not matter, and here they are cut as a plain run's would be.
std::vector<Sample> samples_in(const Result& result, std::size_t window);

/// Returns a sample's sums of one of a window's RDFs. It uses `room` if they must be added up.
const RdfSums& sums_of(Sample sample, std::size_t rdf, RdfSums& room);

}  // namespace gofr
