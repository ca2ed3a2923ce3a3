// Turns a result into the text of each output format.
#pragma once

#include <filesystem>
#include <span>
#include <string>

#include "gofr/results/result.hpp"

namespace gofr {

/// Columns separated by spaces, under comment lines that start with '#'.
std::string format_dat(const Result& result);
std::string format_csv(const Result& result);
std::string format_xvg(const Result& result);
std::string format_svg(const Result& result);
std::string format_json(const Result& result);

struct Output {
  std::filesystem::path path;
  std::string (*format)(const Result&);
};

/// The format goes by the extension, in any letter case. Throws UsageError for an unknown one.
Output output_for(const std::filesystem::path& path);
std::vector<Output> outputs_for(std::span<const std::filesystem::path> paths);

/// Throws Error for one that cannot be written or is an input, and UsageError for two of one name.
void check_outputs(std::span<const Output> outputs, std::span<const std::filesystem::path> inputs);

/// Writes them all, and replaces earlier files only once every new one is whole.
void save(const Result& result, std::span<const Output> outputs);

}  // namespace gofr
