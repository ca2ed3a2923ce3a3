// Opens trajectories and topologies by path, through the one table of formats.
#pragma once

#include <atomic>
#include <filesystem>
#include <memory>
#include <string_view>

#include "gofr/input/trajectory/trajectory.hpp"

namespace gofr {

/// Opens one file, and gives its sound frames even if it has `damage`. An empty `format` is told
/// from the content. A long text file may seem to end soon after the first `needed` frames, if
/// those need no others to be put in order.
///
/// Throws Error, naming the file, EmptyFile if it has no whole frame, and UsageError for a format
/// that does not exist. Once `stop` is set, indexing and reading throw Stopped.
std::unique_ptr<Trajectory> open_part(const std::filesystem::path& path,
                                      std::string_view format = {},
                                      const std::atomic<bool>* stop = nullptr,
                                      std::size_t needed = SIZE_MAX);

/// Whether the file is in a format that has a topology and no frames. Throws as above.
bool is_topology_alone(const std::filesystem::path& path, std::string_view format = {});

/// Reads a topology file, or the first frame of a trajectory that labels its atoms. An empty
/// `format` is told from the content. Throws Error, naming the file, and Stopped once `stop` is
/// set.
Topology read_topology(const std::filesystem::path& path, std::string_view format = {},
                       const std::atomic<bool>* stop = nullptr);

}  // namespace gofr
