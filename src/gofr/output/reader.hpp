// Reads a result file back.
#pragma once

#include <filesystem>
#include <iosfwd>

#include "gofr/analysis/result.hpp"

namespace gofr {

/// The version that `format_json` writes. Every earlier one stays readable.
inline constexpr std::uint64_t result_version = 1;

/// Gives back what `format_json` was given. Throws Error, naming the file, if it is no result, is
/// damaged, or is of a newer version.
Result read_result(const std::filesystem::path& path);

/// The same for a file's text. Its messages lack their subject.
Result parse_result(std::istream& text);

}  // namespace gofr
