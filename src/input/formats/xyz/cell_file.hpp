// CP2K's .cell file, which holds the cells that its XYZ trajectories lack.
#pragma once

#include <atomic>
#include <filesystem>

#include "gofr/input/trajectory/trajectory.hpp"

namespace gofr {

/// The row of each frame: by step where both files have steps, and else in order. Throws Error,
/// naming the file, if it is damaged or if a frame has no row.
std::vector<FrameInfo> read_cell_file(const std::filesystem::path& path,
                                      const Trajectory& trajectory,
                                      const std::atomic<bool>* stop = nullptr);

}  // namespace gofr
