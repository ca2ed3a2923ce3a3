#include "gofr/analysis/report/derive.hpp"

#include "gofr/analysis/report/structure_factor.hpp"
#include "gofr/analysis/results/windows.hpp"

namespace gofr {
namespace {

/// Chooses the measures that run. The first is the one that fills the histogram of distances.
std::vector<Derivation> derivations_of(const Spec& spec) {
  std::vector chosen{spec.surface ? surface_derivation : pairs_derivation};
  if (spec.cutoff) chosen.push_back(coordination_derivation);
  return chosen;
}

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
  return derivations_of(spec).front().counting(spec);
}

std::function<Report(std::size_t)> reports_of(const Result& result, Parts parts) {
  std::vector<Derivation> chosen = derivations_of(result.spec);
  if (!parts.curves) chosen.erase(chosen.begin());
  std::optional<StructureFactor> transform;
  if (parts.curves && parts.by_q && result.spec.structure_factor) transform.emplace(result.spec);
  return [&result, parts, chosen, transform = std::move(transform)](std::size_t rdf) {
    Report report(result);
    report.needs["distribution"] = "cutoff";
    if (result.spec.windows) add_window(window_of(result, rdf % result.windows()), report);
    if (chosen.empty()) return report;
    const Subject subject{result, rdf, parts, transform ? &*transform : nullptr};
    for (const Derivation& each : chosen) each.derive(subject, report);
    return report;
  };
}

void warn_of_curves(const Result& result, const Warn& warn) {
  for (const Derivation& each : derivations_of(result.spec)) {
    if (each.warn != nullptr) each.warn(result, warn);
  }
}

std::vector<Message> all_warnings(const Result& result) {
  Remarks all = result.remarks;
  if (result.frames() > 0) warn_of_curves(result, all.recorder({}));
  return all.warnings;
}

}  // namespace gofr
