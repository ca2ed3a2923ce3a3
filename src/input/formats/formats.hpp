// Opens trajectories and topologies by path, through the one table of formats.
#pragma once

#include <atomic>
#include <filesystem>
#include <memory>
#include <string_view>

#include "gofr/input/trajectory/trajectory.hpp"

namespace gofr {

/// Opens the files as one trajectory. An empty `format` is told from each file's content.
/// Throws Error, naming the file, and UsageError for a format that does not exist. Once `stop`
/// is set, indexing and reading throw Stopped.
std::unique_ptr<Trajectory> open_trajectory(std::span<const std::filesystem::path> paths,
                                            std::string_view format = {},
                                            const std::atomic<bool>* stop = nullptr);

/// Opens one file. Unlike `open_trajectory`, it gives the sound frames of one with `damage`. Throws
/// EmptyFile if the file has no whole frame. A long text file may seem to end soon after the first
/// `needed` frames, if those need no others to be put in order.
std::unique_ptr<Trajectory> open_part(const std::filesystem::path& path, std::string_view format,
                                      const std::atomic<bool>* stop, std::size_t needed = SIZE_MAX);

/// Whether the file is in a format that has a topology and no frames. Throws as above.
bool is_topology_alone(const std::filesystem::path& path, std::string_view format = {});

/// Reads a topology file, or the first frame of a trajectory that labels its atoms. An empty
/// `format` is told from the content. Throws Error, naming the file, and Stopped once `stop` is
/// set.
Topology read_topology(const std::filesystem::path& path, std::string_view format = {},
                       const std::atomic<bool>* stop = nullptr);

}  // namespace gofr
