#include "gofr/output/caption.hpp"

#include <set>

#include "gofr/analysis/measures/reports.hpp"
#include "gofr/analysis/report/radial.hpp"
#include "gofr/analysis/results/confinement.hpp"
#include "gofr/harness/build_info.hpp"
#include "gofr/output/names.hpp"

namespace gofr {

std::string describe_frames(const Result& result) {
  std::string text = count_frames(result.frames());
  const FrameRange& chosen = result.sources.front().frames;
  text += result.sources.size() > 1
              ? fmt::format(", of {} runs", result.sources.size())
              : fmt::format(", from {} in steps of {}", chosen.first, chosen.step);
  return text + (result.complete ? "" : " (incomplete)");
}

std::optional<TimeSpan> time_span(const Result& result) {
  std::optional<TimeSpan> span = result.sources.front().times;
  for (const Source& source : result.sources) {
    if (!span || !source.times) return std::nullopt;
    span->include(*source.times);
  }
  return span;
}

Texts describe_options(const Result& result) {
  Spec spec = result.spec;
  const std::string degree = energy_unit(result.length_unit).degree;
  Texts items{counting_of(spec).caption};
  for (const Option& each : spec.options()) {
    if (each.caption.empty() || !is_in_use(each)) continue;
    items.push_back(fmt::format(fmt::runtime(each.caption), printable(as_typed(each.get())),
                                degree.empty() ? "with k_B = 1" : degree));
  }
  if (const Frequencies rooms = rooms_of(result); rooms.total() > 0)
    items.push_back(spec.plane ? "two leaflets, each counted apart"
                               : "ideal gas: " + rooms_name(rooms));
  if (spec.structure_factor && is_cluster(result)) items.emplace_back("S(q): Debye's sum");
  return items;
}

Texts describe_result(const Result& result) {
  std::vector lines{fmt::format("gofr {}", build_info().version)};
  // The runs of a job array all name the same files.
  std::set<Texts> seen;
  for (const Source& source : result.sources) {
    Texts own =
        transformed(source.files, [](auto& one) { return "input: " + printable(one.path); });
    if (source.topology) own.push_back("topology: " + printable(source.topology->path));
    if (source.index) own.push_back("index: " + printable(source.index->path));
    if (source.cell_file) own.push_back("cells: " + printable(source.cell_file->path));
    if (!source.unit.empty()) own.push_back("unit of the input: " + printable(source.unit));
    if (source.dropped_frames > 0) {
      own.push_back(fmt::format("repeated frames left out: {}", source.dropped_frames));
    }
    if (seen.insert(own).second) lines.insert(lines.end(), own.begin(), own.end());
  }
  lines.push_back("frames: " + describe_frames(result));
  if (const auto span = time_span(result)) lines.push_back("time: " + span->spelled());
  lines.push_back(fmt::format("blocks for errors: {}", samples_in(result, 0).size()));
  lines.push_back("length unit: " + printable(result.length_unit));
  std::ranges::copy(describe_options(result), std::back_inserter(lines));
  const Spec& spec = result.spec;
  if (spec.weights) lines.push_back(fmt::format("weights: {}", radiation_name(*spec.weights)));
  for (std::size_t w = 0; w < spec.windows.value_or(0); ++w)
    lines.push_back(fmt::format("span of window {}: {}", w + 1, window_name(result, w)));
  for (std::size_t i = 0; i < result.rdfs.size(); ++i) {
    for (const auto& [name, label] : result.rdfs[i].all()) {
      lines.push_back(printable(fmt::format("{} {}: {}", name, i + 1, label)));
    }
  }
  return lines;
}

}  // namespace gofr
