#include "gofr/output/writers.hpp"

#include <algorithm>
#include <array>
#include <deque>
#include <ostream>

#include "gofr/core/error.hpp"
#include "gofr/core/lists.hpp"
#include "gofr/core/profile_range.hpp"
#include "gofr/input/bytes/output_file.hpp"
#include "gofr/output/panels.hpp"

namespace gofr {
namespace {

struct Ending {
  std::string_view extension;
  Writer writer;
};

constexpr std::array writers{Ending{".dat", write_dat}, Ending{".csv", write_csv},
                             Ending{".xvg", write_xvg}, Ending{".json", write_json},
                             Ending{".svg", write_svg}, Ending{".sq", write_sq},
                             Ending{".gr", write_gr}};

bool holds_content_of(const std::filesystem::path& path, const SourceFile& input) try {
  std::error_code error;
  if (file_size(path, error) != input.bytes || error) return false;
  return identify(path).has_content_of(input);
} catch (const Error&) {
  return false;
}

/// Throws Error if `path` cannot be written, or is a trajectory, topology, index or cell file of
/// any run in the result. A file that has moved since the run is known by its content.
void guard_inputs(const Result& result, const std::filesystem::path& path) {
  std::vector<std::filesystem::path> inputs;
  for (const Source& source : result.sources) {
    for (const SourceFile& input : source.all_files()) {
      // While the input is where it was, another file with its content is only a copy.
      const bool has_moved_here =
          holds_content_of(path, input) && !holds_content_of(input.path, input);
      inputs.emplace_back(has_moved_here ? path.string() : input.path);
    }
  }
  check_output(path, inputs);
}

}  // namespace

void write_to(std::function<void(std::string_view)> drain, Writer writer, const Result& result) {
  Sink sink(std::move(drain));
  writer(result, sink);
  sink.flush();
}

std::string text_of(Writer writer, const Result& result) {
  std::string text;
  write_to([&](std::string_view piece) { text += piece; }, writer, result);
  return text;
}

void print_table(const Result& result, std::ostream& stream) {
  write_to([&](std::string_view piece) { stream << piece; }, write_dat, result);
  if (!stream.flush()) throw Error("standard output cannot be written");
}

Output output_for(const std::filesystem::path& path) {
  const std::string extension = lowered(path.extension().string());
  for (const Ending& ending : writers) {
    if (ending.extension == extension) return {path, ending.writer};
  }
  throw UsageError(path.string() + ": an output's name must end in one of " +
                   join_texts(writers, ", ", &Ending::extension));
}

std::vector<Output> outputs_for(std::span<const std::filesystem::path> paths, const Texts& plot) {
  std::vector<Output> outputs = transformed(paths, output_for);
  for (Output& output : outputs) {
    if (output.writer == write_svg) output.plot = plot;
  }
  if (!plot.empty() && !has_output(outputs, write_svg))
    throw UsageError("{} chooses what a figure shows, so it needs an .svg file", option("plot"));
  return outputs;
}

std::string missing_from_xvg(const Spec& spec, std::span<const Output> others) {
  const auto has = [&](Writer writer) { return has_output(others, writer); };
  if (has(write_dat) || has(write_csv) || has(write_json)) return {};
  Texts missing;
  if (spec.with_implied().structure_factor && !has(write_sq))
    missing.emplace_back("S(q) goes to an .sq file");
  if (spec.weights && !has(write_gr)) missing.emplace_back("G(r) goes to a .gr file");
  if (spec.temperature) missing.emplace_back("pmf goes to a .dat or .csv file");
  if (spec.lags) missing.emplace_back("the self part goes to a .dat or .csv file");
  if (spec.angles) missing.emplace_back("the angles go to a .dat or .csv file");
  return join_texts(missing, "; ");
}

void check_contents(std::span<const Output> outputs, const Spec& spec, const Warn& warn) {
  for (const auto& [path, writer, plot] : outputs) {
    check_plots(spec, plot);
    const bool lacks_q = writer == write_sq && !spec.with_implied().structure_factor;
    if (lacks_q || (writer == write_gr && !spec.weights)) {
      throw UsageError("{}: this table needs {}", path.string(),
                       option(lacks_q ? "structure_factor" : "weights"));
    }
    const std::string missing = writer == write_xvg ? missing_from_xvg(spec, outputs) : "";
    if (warn && !missing.empty()) warn(path.string() + " has no curve but g(r): " + missing);
  }
}

void check_outputs(std::span<const Output> outputs, std::span<const std::filesystem::path> inputs) {
  for (std::size_t i = 0; i < outputs.size(); ++i) {
    const auto& [path, writer, plot] = outputs[i];
    check_output(path, inputs);
    for (const Output& other : outputs.first(i)) {
      if (other.writer != writer && same_place(other.path, path)) {
        throw UsageError(path.string() + ": two different outputs have this name");
      }
    }
  }
}

void save(const Result& result, std::span<const Output> outputs) {
  const ProfileRange range("Write");
  check_contents(outputs, result.spec, {});
  for (const Output& output : outputs) guard_inputs(result, output.path);
  std::deque<OutputFile> files;
  for (const Output& output : outputs) {
    OutputFile& file = files.emplace_back(output.path);
    if (output.plot.empty()) {
      write_to([&](std::string_view piece) { file.write(piece); }, output.writer, result);
    } else {
      file.write(format_svg(result, output.plot));
    }
    file.finish();
  }
  for (OutputFile& file : files) file.commit();
}

}  // namespace gofr
