// The output formats, and how a result is saved in them.
#pragma once

#include <filesystem>

#include "gofr/analysis/results/result.hpp"
#include "gofr/output/sink.hpp"

namespace gofr {

using Writer = void (*)(const Result&, Sink&);

/// Writes columns that are separated by spaces, under comment lines that start with '#'.
void write_dat(const Result& result, Sink& sink);
/// These two write such a table of the curves along q, and of the total along r.
void write_sq(const Result& result, Sink& sink);
void write_gr(const Result& result, Sink& sink);
void write_csv(const Result& result, Sink& sink);
void write_xvg(const Result& result, Sink& sink);
void write_svg(const Result& result, Sink& sink);
void write_json(const Result& result, Sink& sink);
/// Writes a result file without its curves, which take more memory and time than the sums do.
void write_json_of_sums(const Result& result, Sink& sink);
/// These write the N-Ways GPU bootcamp's RDF.dat and Pair_entropy.dat, to six significant digits.
void write_bootcamp_rdf(const Result& result, Sink& sink);
void write_bootcamp_entropy(const Result& result, Sink& sink);

/// Hands the text of an output to `drain`, piece by piece.
void write_to(std::function<void(std::string_view)> drain, Writer writer, const Result& result);

/// Returns the whole text of an output.
std::string text_of(Writer writer, const Result& result);
inline std::string format_json(const Result& result) {
  return text_of(write_json, result);
}

/// Returns the SVG figure of the quantities with these names, or else of the usual ones.
std::string format_svg(const Result& result, const Texts& names = {});

/// Writes a table to a stream, such as standard output. Throws Error if that fails.
void print_table(const Result& result, std::ostream& stream);

struct Output {
  std::filesystem::path path;
  Writer writer;
  /// The quantities that a figure shows, if they are not the usual ones.
  Texts plot;
};

inline bool has_output(std::span<const Output> outputs, Writer writer) {
  return std::ranges::count(outputs, writer, &Output::writer) > 0;
}

/// Chooses the format by the extension, in any letter case. Throws UsageError for an unknown one.
Output output_for(const std::filesystem::path& path);

/// The figures among the outputs show `plot`. Throws UsageError if there is none to show it.
std::vector<Output> outputs_for(std::span<const std::filesystem::path> paths,
                                const Texts& plot = {});

/// Throws UsageError for an output that needs curves which the spec does not give. Warns of curves
/// that were asked for, but that no output has room for.
void check_contents(std::span<const Output> outputs, const Spec& spec, const Warn& warn);

/// Says where to get the curves that were asked for, if neither an .xvg file nor `others` has them.
std::string missing_from_xvg(const Spec& spec, std::span<const Output> others = {});

/// Throws Error for an output that cannot be written or is an input, and UsageError for two of one
/// name.
void check_outputs(std::span<const Output> outputs, std::span<const std::filesystem::path> inputs);

/// Writes all outputs, and replaces earlier files only once every new one is whole. Throws Error,
/// and writes nothing, if one is an input of the result.
void save(const Result& result, std::span<const Output> outputs);

}  // namespace gofr
