// The formats that chemfiles reads for gofr. Every build knows them by sight.
#pragma once

#include <memory>

#include "gofr/io/input_file.hpp"
#include "gofr/trajectory/trajectory.hpp"

namespace gofr {

bool looks_like_cif(std::span<const std::byte> head);
bool looks_like_netcdf(std::span<const std::byte> head);
bool looks_like_tng(std::span<const std::byte> head);
bool looks_like_tpr(std::span<const std::byte> head);

/// These throw Error if the file is damaged, or if this build lacks chemfiles.
std::unique_ptr<Trajectory> open_cif(InputFile file);
std::unique_ptr<Trajectory> open_netcdf(InputFile file);
std::unique_ptr<Trajectory> open_tng(InputFile file);
std::unique_ptr<Trajectory> open_tpr(InputFile file);

/// The adapter. `format` is gofr's name for the format, and `plugin` is chemfiles's.
std::unique_ptr<Trajectory> open_with_chemfiles(const InputFile& file, std::string_view format,
                                                std::string_view plugin);

}  // namespace gofr
