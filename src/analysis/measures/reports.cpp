#include "gofr/analysis/measures/reports.hpp"

#include "gofr/analysis/report/structure_factor.hpp"
#include "gofr/analysis/results/windows.hpp"

namespace gofr {
namespace {

void add_window(const std::optional<Window>& found, Report& report) {
  const Window window = found.value_or(Window{});
  const TimeSpan times = window.times.value_or(TimeSpan{});
  const auto add = [&](const std::string& name, const char* column, Values value) {
    report.add({"window." + name, "", {}, InTables::following, column}, std::move(value));
  };
  add("frames.first", "first_frame", static_cast<std::int64_t>(window.first_frame));
  add("frames.last", "last_frame", static_cast<std::int64_t>(window.last_frame));
  add("times.first", "first_time", times.first);
  add("times.last", "last_time", times.last);
  if (!window.times) report.withhold(found ? "window.times" : "window");
}

}  // namespace

Counting counting_of(const Spec& spec) {
  return measures_of(spec).front()->counting(spec);
}

std::function<Report(std::size_t)> reports_of(const Result& result, Parts parts) {
  Measures chosen = measures_of(result.spec);
  if (!parts.curves) chosen.erase(chosen.begin());
  std::optional<StructureFactor> transform;
  if (parts.curves && parts.by_q && result.spec.structure_factor) transform.emplace(result.spec);
  return [&result, parts, chosen, transform = std::move(transform)](std::size_t rdf) {
    Report report(result);
    report.needs = {{"distribution", "cutoff"}, {"angles", "angles"}, {"self_p", "lags"}};
    if (result.spec.windows) add_window(window_of(result, rdf % result.windows()), report);
    if (chosen.empty()) return report;
    const Subject subject{result, rdf, parts, transform ? &*transform : nullptr};
    for (const Measure* each : chosen) each->derive(subject, report);
    report.judge_errors(subject.doubt);
    return report;
  };
}

void warn_of_curves(const Result& result, const Warn& warn) {
  for (const Measure* each : measures_of(result.spec)) each->warn_of(result, warn);
}

std::vector<Message> all_warnings(const Result& result) {
  Remarks all = result.remarks;
  if (result.frames() > 0) warn_of_curves(result, all.recorder({}));
  return all.warnings;
}

}  // namespace gofr
