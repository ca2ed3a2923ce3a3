// What a user can say of a trajectory that its files cannot: its unit, its times and its cells.
#pragma once

#include <memory>

#include "gofr/input/trajectory/trajectory.hpp"

namespace gofr {

enum class LengthUnit : std::uint8_t { angstrom, nanometre, bohr, reduced };

/// CODATA 2018.
inline constexpr double angstroms_per_bohr = 0.529177210903;

constexpr std::string_view length_unit_name(LengthUnit unit) {
  return std::array{"A", "nm", "bohr", "lj"}[static_cast<std::size_t>(unit)];
}

/// Takes the numbers in a file to be in `unit`, whatever its format says, and gives them in Å.
/// Reduced lengths stay as the file has them.
std::unique_ptr<Trajectory> in_unit(std::unique_ptr<Trajectory> file, LengthUnit unit);

/// It changes what is known of a frame. For `clock`, it is given only the time and the step.
using Amendment = std::function<void(std::size_t frame, FrameInfo& info)>;

std::unique_ptr<Trajectory> amended(std::unique_ptr<Trajectory> trajectory, Amendment amend);

/// Each frame gets the cell of its entry in `cells`, and the time too if it has none of its own.
std::unique_ptr<Trajectory> with_cells(std::unique_ptr<Trajectory> trajectory,
                                       std::vector<FrameInfo> cells);

/// Leaves out `frames`, which ascend. Messages still name a frame by its number in its file.
std::unique_ptr<Trajectory> without_frames(std::unique_ptr<Trajectory> trajectory,
                                           std::vector<std::size_t> frames);

}  // namespace gofr
