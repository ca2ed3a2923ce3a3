// Finds out from a sample of a group's atoms whether they are crowded into drops, and where.
//
// The answer only shapes the grid, so a misleading sample costs time and never a count.
#pragma once

#include <optional>
#include <span>

#include "gofr/tiling/brick.hpp"
#include "gofr/tiling/squeeze.hpp"

namespace gofr::tiling {

struct Drops {
  /// The side of a cube that holds a tile's worth of atoms in a drop, in quanta.
  double side;
  Vec3<Squeeze> squeeze;
};

/// Returns nothing if columns `side` quanta wide suit the atoms well enough. Of N atoms it reads a
/// few times √N, and the same ones each time, since the parts of a batch must share one grid. For
/// atoms on a device, it reads the batch's sample.
std::optional<Drops> find_drops(const Batch& batch, std::size_t frame, std::int32_t group,
                                const Brick& brick, double side, std::int32_t tile_size);

}  // namespace gofr::tiling
