// Reads a result file back.
#pragma once

#include <atomic>
#include <filesystem>
#include <iosfwd>

#include "gofr/analysis/results/result.hpp"

namespace gofr {

/// The version of the result file that gofr writes. Every earlier one stays readable.
inline constexpr std::uint64_t result_version = 3;

/// A result file always has these options, and the others only where they are in use.
inline constexpr std::string_view always_stored =
    "ref sel partials exclude com rmax bins all_images norm structure_factor";

/// Gives back what `format_json` was given. Throws Error, naming the file, if it is no result, is
/// damaged, or is of a newer version. Throws Stopped once `stop` is set.
Result read_result(const std::filesystem::path& path, const std::atomic<bool>* stop = nullptr);

/// The same for a file's text. Its messages lack their subject.
Result parse_result(std::istream& text, const std::atomic<bool>* stop = nullptr);

}  // namespace gofr
