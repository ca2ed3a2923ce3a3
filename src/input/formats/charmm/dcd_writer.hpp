// Writes DCD trajectories, in the dialect of NAMD and VMD.
#pragma once

#include "gofr/core/cell.hpp"
#include "gofr/input/bytes/output_file.hpp"

namespace gofr {

void write_dcd_header(OutputFile& file, std::int32_t atoms, std::int32_t frames,
                      std::string_view title);

/// The cell is stored as lengths and cosines, so it must have a along x and b in the xy plane.
void write_dcd_frame(OutputFile& file, std::span<const Vec3f> positions, const Cell& cell);

}  // namespace gofr
