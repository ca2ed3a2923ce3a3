// Reads DCD trajectories, as CHARMM, NAMD, VMD, LAMMPS, OpenMM and X-PLOR write them.
#pragma once

#include <memory>

#include "gofr/io/input_file.hpp"
#include "gofr/trajectory/trajectory.hpp"

namespace gofr {

/// Whether a file that starts with `head` is a DCD.
bool looks_like_dcd(std::span<const std::byte> head);

/// Throws Error if the header is damaged or there is no whole frame.
std::unique_ptr<Trajectory> open_dcd(InputFile file);

}  // namespace gofr
