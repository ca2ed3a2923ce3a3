// The inputs on which float32 kernels go wrong. Each function requires the reference's counts.
#pragma once

#include "support/systems.hpp"

namespace gofr::test {

/// Requires the pool to count `frames` as `serial --kernel naive` does, and returns the counts.
Counts require_exact(DevicePool& pool, const Bins& bins, const std::vector<Frame>& frames,
                     const std::vector<GroupPair>& pairs = {{0, 0}});

void check_random_systems(DevicePool& pool, int seeds);
void check_drops(DevicePool& pool);
void check_partials(DevicePool& pool);
void check_few_centres(DevicePool& pool);
void check_far_centres(DevicePool& pool);
void check_tile_boundaries(DevicePool& pool);
void check_bin_edges(DevicePool& pool);
void check_half_box(DevicePool& pool);
void check_many_bins(DevicePool& pool);

}  // namespace gofr::test
