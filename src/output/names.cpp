#include "gofr/output/names.hpp"

#include "gofr/analysis/results/scatterers.hpp"
#include "gofr/analysis/results/windows.hpp"

namespace gofr {
namespace {

std::string with_unit(const std::string& axis, const std::string& label) {
  return axis == lag_axis ? label + " ps" : label;
}

}  // namespace

std::string rdf_label(const RdfLabels& labels, std::size_t most) {
  std::string text = shortened(labels.ref, most) + " – " + shortened(labels.sel, most);
  for (const auto& [axis, label] : labels.axes)
    text += ", " + shortened(axis + " " + with_unit(axis, label), most);
  return text;
}

std::string pair_name(const Result& result, std::size_t rdf, std::size_t most) {
  RdfLabels labels = result.rdfs[rdf];
  labels.axes.erase(window_axis);
  if (result.spec.partials) {
    std::string text =
        shortened(species_in(labels.ref), most) + "–" + shortened(species_in(labels.sel), most);
    for (const auto& [axis, label] : labels.axes)
      text += ", " + axis + " " + with_unit(axis, label);
    return text;
  }
  if (result.spec.each && labels.axes.contains(site_axis))
    labels.ref = labels.axes.extract(site_axis).mapped();
  return rdf_label(labels, most);
}

std::string window_name(const Result& result, std::size_t window) {
  const std::optional<Window> found = window_of(result, window);
  if (!found) return fmt::format("window {}", window + 1);
  return found->times ? found->times->spelled()
                      : fmt::format("frames {} to {}", found->first_frame, found->last_frame);
}

std::string place_name(const Result& result, std::size_t rdf, const std::string& axis,
                       std::size_t most, bool is_brief) {
  if (axis != window_axis) return shortened(with_unit(axis, result.rdfs[rdf].axes.at(axis)), most);
  if (!is_brief) return window_name(result, rdf % result.windows());
  const std::optional<Window> window = window_of(result, rdf % result.windows());
  if (!window) return "";
  if (!window->times) return std::to_string(window->first_frame);
  const double time = window->times->first;
  return time < 1e4 ? fmt::format("{:.5g} ps", time) : fmt::format("{:.5g} ns", time / 1e3);
}

std::string rdf_name(const Result& result, std::size_t rdf, std::size_t most) {
  if (result.windows() == 1) return pair_name(result, rdf, most);
  return (result.rdfs_in_window() == 1 ? "" : pair_name(result, rdf, most) + ", ") +
         window_name(result, rdf % result.windows());
}

std::string series_name(const Result& result, std::size_t rdf, const std::string& axis,
                        std::size_t most) {
  if (axis == window_axis) return pair_name(result, rdf, most);
  RdfLabels labels = result.rdfs[rdf];
  labels.axes.erase(axis);
  const bool has_window = labels.axes.erase(window_axis) > 0 && result.windows() > 1;
  return rdf_label(labels, most) +
         (has_window ? ", " + window_name(result, rdf % result.windows()) : "");
}

Texts numbered_where_alike(Texts names) {
  std::map<std::string, int> uses;
  for (const std::string& name : names) ++uses[name];
  for (std::size_t i = 0; i < names.size(); ++i) {
    if (uses[names[i]] > 1) names[i] += fmt::format(" ({})", i + 1);
  }
  return names;
}

bool are_lags_of_one_pair(const Result& result) {
  return result.spec.lags && result.rdfs.size() > 1 &&
         result.rdfs.size() == result.spec.lags->times.size();
}

Texts legends(const Result& result, std::size_t count, std::size_t most) {
  Texts names(count);
  for (std::size_t i = 0; i < count; ++i) {
    names[i] = are_lags_of_one_pair(result) ? "lag " + place_name(result, i, lag_axis, most)
                                            : rdf_name(result, i, most);
  }
  return numbered_where_alike(std::move(names));
}

}  // namespace gofr
