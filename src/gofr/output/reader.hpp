// Reads a result file back.
#pragma once

#include <filesystem>
#include <iosfwd>

#include "gofr/results/result.hpp"

namespace gofr {

/// The newest version of the result file. Every earlier one stays readable.
inline constexpr std::uint64_t result_version = 2;

/// Gives back what `format_json` was given. Throws Error, naming the file, if it is no result, is
/// damaged, or is of a newer version.
Result read_result(const std::filesystem::path& path);

/// The same for a file's text. Its messages lack their subject.
Result parse_result(std::istream& text);

}  // namespace gofr
