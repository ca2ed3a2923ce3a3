// What programs write into a frame's line of free text: its time and step, its unit and its cell.
#pragma once

#include <optional>
#include <string_view>

#include "gofr/input/trajectory/trajectory.hpp"

namespace gofr {

/// Sets whichever of the time and the step the line has. A time must have a unit, or be in the
/// form of a program whose unit is known. `t=` is GROMACS's only where `gromacs_writes` the format.
void read_clock(std::string_view line, bool gromacs_writes, FrameInfo& info);

/// The Å in a unit of the positions, and in a unit of the cell.
struct StatedUnits {
  double positions = 1;
  double cell = 1;
};

/// From i-PI's `positions{atomic_unit} cell{angstrom}`, or from `units=bohr`. Throws Error if i-PI
/// says that the numbers are no positions, or names a unit that is no length.
std::optional<StatedUnits> stated_units(std::string_view line);

struct StatedCell {
  Cell cell;
  /// None for a program's own form with all that is needed.
  std::vector<Caveat> caveats;
};

/// Throws Error if the line has a program's form with numbers missing.
std::optional<StatedCell> stated_cell(std::string_view line);

/// The cell in what follows the number of atoms in an XYZ file, if there is one.
std::optional<StatedCell> cell_after_count(std::string_view rest);

/// Takes three lengths, those and three angles, or three vectors.
std::optional<Cell> cell_from(std::vector<double> v);

}  // namespace gofr
