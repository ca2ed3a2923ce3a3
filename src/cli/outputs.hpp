// The files that a command writes its result to.
#pragma once

#include "gofr/output/writers.hpp"

namespace gofr::cli {

/// Those that `paths` name, and with the bootcamp's normalisation its two. Throws UsageError.
std::vector<Output> named_outputs(std::span<const std::filesystem::path> paths,
                                  Normalisation normalisation = Normalisation::pairs);

/// Throws Error for one that cannot be written or is an input, and UsageError for two of one name.
void check_outputs(std::span<const Output> outputs, std::span<const std::filesystem::path> inputs);

/// Whether two paths lead to one file, which need not exist.
bool same_place(const std::filesystem::path& a, const std::filesystem::path& b);

}  // namespace gofr::cli
