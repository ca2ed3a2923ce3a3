// Sorts one group of one frame into a cell list, and cuts that into tiles.
//
// The cells are thin layers of columns, which run along x and are about one tile wide. Atoms are
// counting-sorted by layer. Their order inside a layer cannot change integer counts, so it is left
// to chance.
#pragma once

#include "gofr/tiling/brick.hpp"
#include "gofr/tiling/squeeze.hpp"

namespace gofr::tiling {

struct Grid {
  std::int32_t frame;
  /// The group's place among the batch's positions.
  AtomRange atoms;
  /// The grid has x layers in a column, y columns in a plane, and z planes.
  Vec3i shape;
  /// These factors turn a position in the squeezed brick into its layer, column and plane.
  Vec3f per_quantum;
  /// Layers are numbered through the whole batch.
  std::int32_t first_layer;
  /// It is null unless the atoms form drops in a much larger brick. It is kept apart, since it is
  /// ten times a grid's size.
  const Vec3<Squeeze>* squeeze = nullptr;

  [[nodiscard]] GOFR_HD std::int32_t columns() const { return shape.y * shape.z; }
  [[nodiscard]] GOFR_HD std::int32_t layers() const { return shape.x * columns(); }

  [[nodiscard]] GOFR_HD std::int32_t column_layer(std::int32_t column) const {
    return first_layer + column * shape.x;
  }
};

/// An atom after the sort. Sixteen aligned bytes make one load on a GPU.
struct alignas(16) SortedAtom {
  Vec3i position;
  /// This is its index among the batch's positions, which `pair_bin` needs.
  std::int32_t source;
};

GOFR_HD std::int32_t slice_of(std::int32_t coordinate, float per_quantum, std::int32_t slices) {
  return clamped(static_cast<std::int32_t>(static_cast<float>(coordinate) * per_quantum), 0,
                 slices - 1);
}

/// Returns the sort key of a position in the brick.
GOFR_HD std::int32_t layer_of(Vec3i position, const Grid& grid) {
  if (const Vec3<Squeeze>* squeeze = grid.squeeze) {
    position = {squeeze->x(position.x), squeeze->y(position.y), squeeze->z(position.z)};
  }
  const std::int32_t plane = slice_of(position.z, grid.per_quantum.z, grid.shape.z);
  const std::int32_t row = slice_of(position.y, grid.per_quantum.y, grid.shape.y);
  return grid.column_layer(plane * grid.shape.y + row) +
         slice_of(position.x, grid.per_quantum.x, grid.shape.x);
}

/// Returns the last index in [0, count) at which `reached` holds. It must hold from 0 up to there.
template <class Predicate>
GOFR_HD std::int32_t last_where(std::int32_t count, Predicate reached) {
  std::int32_t low = 0;
  while (count > 1) {
    const std::int32_t half = count / 2;
    if (reached(low + half)) low += half;
    count -= half;
  }
  return low;
}

/// A tile is a few atoms that follow each other in one column, and so lie close together.
struct Tile {
  std::int32_t column;
  std::int32_t first;
  std::int32_t size;
};

// Tiles are numbered without listing them: column c owns the slots from
// (atoms before it) / tile_size + c on, which leaves it room for all its tiles and a spare at most.

GOFR_HD std::int32_t tile_slots(const Grid& grid, std::int32_t tile_size) {
  return grid.atoms.size / tile_size + grid.columns();
}

/// Returns the tile in a slot, which has size 0 if the slot is spare. `starts[s]` is the first
/// sorted atom of layer s.
GOFR_HD Tile tile_in_slot(std::int32_t slot, const Grid& grid, const std::int32_t* starts,
                          std::int32_t tile_size) {
  const std::int32_t base = starts[grid.first_layer];
  const auto first_slot = [&](std::int32_t column) {
    return (starts[grid.column_layer(column)] - base) / tile_size + column;
  };
  const std::int32_t column =
      last_where(grid.columns(), [&](std::int32_t c) { return first_slot(c) <= slot; });
  const std::int32_t first = starts[grid.column_layer(column)];
  const std::int32_t atoms = starts[grid.column_layer(column + 1)] - first;
  const std::int32_t tiles = ceil_div(atoms, tile_size);
  const std::int32_t k = slot - first_slot(column);
  if (k >= tiles) return {column, first, 0};
  // The tiles are made equal, since a tiny remainder would pay for a whole halo.
  const std::int32_t size = atoms / tiles;
  const std::int32_t longer = atoms % tiles;
  return {column, first + k * size + smaller(k, longer), size + (k < longer ? 1 : 0)};
}

}  // namespace gofr::tiling
