// The simd backend's three kernels, each as the work of one thread.
#pragma once

#include <string_view>

#include "gofr/core/tiles.hpp"
#include "sort.hpp"
#include "tally.hpp"

namespace gofr::backends::simd {

inline constexpr std::int32_t max_tile_size = 64;

/// Counts atom `i` of the pair's first group against every atom of the second.
void count_row(const Batch& batch, std::size_t frame, GroupPair pair, std::size_t i, Tally& tally);

void count_tile(const Batch& batch, PairTile tile, Tally& tally);

/// Counts one task with the best vector instructions that this processor has.
void count_task(const tiling::Task& task, const SortedAtoms& atoms, const Vec3f* positions,
                const Bins& bins, Tally& tally);

/// Names the instruction set that `count_task` uses.
std::string_view instruction_set();

}  // namespace gofr::backends::simd
