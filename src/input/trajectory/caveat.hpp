// What a file leaves open about its cell or its unit. A job decides what follows from that.
#pragma once

#include <cstdint>
#include <string>

#include "gofr/core/cell.hpp"

namespace gofr {

struct Caveat {
  enum class Kind : std::uint8_t {
    unknown_unit,     ///< The writer has several units of length, and the file names none.
    symmetry,         ///< The atoms are only the asymmetric unit of the cell.
    orientation,      ///< The file has the cell's lengths and angles, but not its direction.
    guessed_cell,     ///< The numbers that are taken for the cell may mean something else.
    first_cell_only,  ///< The writer leaves out the cells of later frames.
    stray_cells,      ///< It is open which frame each cell belongs to.
  };

  Kind kind;
  /// It states the fact, and no remedy.
  std::string text;

  /// For a writer that leaves the positions in the orientation of its input.
  static Caveat of_orientation(const std::string& writer) {
    return {Kind::orientation, writer +
                                   " keeps the lengths and angles of this skewed cell, but "
                                   "not its orientation"};
  }

  bool operator==(const Caveat&) const = default;
};

/// Whether an angle differs from 90° by more than a file's rounding.
inline bool is_skewed(const Cell& cell) {
  return length(cell.angles() - Vec3d{90, 90, 90}) > 1e-3;
}

}  // namespace gofr
