#include "gofr/output/writers.hpp"

#include <algorithm>
#include <array>
#include <cctype>
#include <deque>

#include "gofr/core/error.hpp"
#include "gofr/core/profile_range.hpp"
#include "gofr/output/json.hpp"

namespace gofr {
namespace {

struct Writer {
  std::string_view extension;
  decltype(Output::format) format;
};

constexpr std::array writers{Writer{".dat", format_dat}, Writer{".csv", format_csv},
                             Writer{".xvg", format_xvg}, Writer{".json", format_json},
                             Writer{".svg", format_svg}};

}  // namespace

Output output_for(const std::filesystem::path& path) {
  std::string extension = path.extension().string();
  std::ranges::transform(extension, extension.begin(),
                         [](unsigned char c) { return static_cast<char>(std::tolower(c)); });
  std::string known;
  for (const Writer& writer : writers) {
    if (writer.extension == extension) return {path, writer.format};
    known += fmt::format("{}{}", known.empty() ? "" : ", ", writer.extension);
  }
  throw UsageError(fmt::format("{}: an output's name must end in one of {}", path.string(), known));
}

std::vector<Output> outputs_for(std::span<const std::filesystem::path> paths) {
  std::vector<Output> outputs(paths.size());
  std::ranges::transform(paths, outputs.begin(), output_for);
  return outputs;
}

void check_outputs(std::span<const Output> outputs, std::span<const std::filesystem::path> inputs) {
  for (std::size_t i = 0; i < outputs.size(); ++i) {
    const auto& [path, format] = outputs[i];
    check_output(path, inputs);
    for (const Output& other : outputs.first(i)) {
      if (other.format != format && same_place(other.path, path)) {
        throw UsageError(path.string() + ": two different outputs have this name");
      }
    }
  }
}

void save(const Result& result, std::span<const Output> outputs) {
  const ProfileRange range("Write");
  std::deque<OutputFile> files;
  for (const Output& output : outputs) {
    OutputFile& file = files.emplace_back(output.path);
    if (output.format == format_json) {
      write_json(result, file);
    } else {
      file.write(output.format(result));
    }
    file.finish();
  }
  for (OutputFile& file : files) file.commit();
}

}  // namespace gofr
