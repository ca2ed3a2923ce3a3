// The bindings of a result: its curves, and its files.
#include <nanobind/stl/filesystem.h>
#include <nanobind/stl/map.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/pair.h>
#include <nanobind/stl/shared_ptr.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/variant.h>
#include <nanobind/stl/vector.h>

#include <sstream>

#include "bindings.hpp"
#include "gofr/analysis/measures/reports.hpp"
#include "gofr/analysis/measures/total.hpp"
#include "gofr/analysis/report/radial.hpp"
#include "gofr/analysis/report/structure_factor.hpp"
#include "gofr/analysis/results/merge.hpp"
#include "gofr/analysis/results/scatterers.hpp"
#include "gofr/analysis/results/windows.hpp"
#include "gofr/core/lists.hpp"
#include "gofr/output/caption.hpp"
#include "gofr/output/columns.hpp"
#include "gofr/output/names.hpp"
#include "gofr/output/panels.hpp"
#include "gofr/output/reader.hpp"
#include "gofr/output/writers.hpp"

namespace gofr::python {
namespace {

using WithoutGil = nb::call_guard<nb::gil_scoped_release>;

nb::object times_tuple(const std::optional<TimeSpan>& span) {
  return span ? nb::object(nb::make_tuple(span->first, span->last)) : nb::none();
}

nb::object decoded(const std::string& text) {
  return nb::steal(PyUnicode_DecodeFSDefaultAndSize(text.data(), std::ssize(text)));
}

std::vector<nb::object> stored_list(const std::vector<Message>& remarks) {
  return transformed(stored_texts(remarks), decoded);
}

nb::object to_object(Values values) {
  const auto convert = []<class T>(T& value) -> nb::object {
    if constexpr (std::is_same_v<T, Curve> || std::is_same_v<T, Counts>) {
      return to_array(std::move(value));
    } else if constexpr (std::is_same_v<T, std::string>) {
      return decoded(value);
    } else {
      return nb::cast(value);
    }
  };
  return std::visit(convert, values);
}

nb::list long_table(const Result& result, const std::string& along) {
  nb::list parts;
  walk_long_table(result, along, [&](Columns columns) {
    nb::dict part;
    for (Column& column : columns) part[column.name.c_str()] = to_object(std::move(column.values));
    parts.append(part);
  });
  return parts;
}

nb::list panel_dicts(const Panels& made) {
  const auto label = [](const Label& own) {
    return nb::make_tuple(own.symbol, own.unit, own.words);
  };
  nb::list all;
  for (const Panel& panel : made.panels) {
    nb::list lines;
    nb::list rows;
    for (const Line& line : panel.lines) {
      if (line.style != Line::Style::faint)
        lines.append(
            nb::make_tuple(line.name, to_array(line.x), to_array(line.y), to_array(line.error)));
    }
    for (const Row& row : panel.rows) rows.append(nb::make_tuple(row.name, to_array(row.values)));
    nb::dict fields;
    fields["title"] = panel.title;
    fields["x_label"] = label(panel.x_label);
    fields["y_label"] = label(panel.y_label);
    fields["x"] = std::pair(panel.x.low, panel.x.high);
    fields["y"] = std::pair(panel.y.low, panel.y.high);
    // Whoever asks for a curve that grows without bound gets all of it.
    fields["is_fitted"] =
        panel.lines.size() > 1 &&
        std::ranges::none_of(panel.lines, [](const Line& line) { return line.mark.has_value(); });
    fields["guides"] = panel.guides;
    fields["has_bars"] = !panel.lines.empty() && panel.lines.front().style == Line::Style::bars;
    fields["lines"] = lines;
    fields["rows"] = rows;
    all.append(fields);
  }
  return all;
}

/// Adds to `fields` what gofr.Curves and gofr.Total share: a report's quantities under their dotted
/// names, and the `window` that it is of, if any. Their plots call `derive_again`.
nb::dict with_report(nb::dict fields, const Result& result, const NamedReport& named,
                     std::optional<std::size_t> window,
                     const std::function<Report()>& derive_again) {
  named.report.walk([&](const Quantity& quantity, const std::string& name, const Values& values) {
    if (!quantity.is_implied && !name.starts_with("window."))
      fields[name.c_str()] = to_object(values);
  });
  fields["label"] = named.name;
  fields["missing"] = named.report.missing;
  const auto panels = [label = named.name, derive_again](const std::optional<std::string>& only) {
    const NamedReport one{label, derive_again()};
    nb::dict all;
    for (const std::string& name : only ? Texts{*only} : plot_names(one.report))
      all[name.c_str()] = panel_dicts(line_panels({&one, 1}, name));
    return all;
  };
  fields["_panels"] = nb::cpp_function(panels, nb::arg().none());
  if (!window || !result.spec.windows) return fields;
  const std::optional<Window> span = window_of(result, *window);
  fields["window"] =
      nb::module_::import_("gofr._curves")
          .attr("Window")(
              nb::arg("number") = *window + 1,
              nb::arg("frames") =
                  span ? nb::cast(std::pair(span->first_frame, span->last_frame)) : nb::none(),
              nb::arg("times") = times_tuple(span ? span->times : std::nullopt));
  return fields;
}

/// Returns the fields of gofr.Curves for all RDFs, or for `only` one.
nb::list all_reports(const std::shared_ptr<Result>& result, std::optional<std::size_t> only) {
  nb::list all;
  const auto derive = reports_of(*result);
  const Texts labels = legends(*result, result->rdfs.size(), longest_legend_label);
  for (std::size_t rdf = only.value_or(0); rdf <= only.value_or(labels.size() - 1); ++rdf) {
    if (PyErr_CheckSignals() != 0) throw nb::python_error();
    const nb::dict fields;
    for (const auto& [name, label] : result->rdfs[rdf].all()) fields[name.c_str()] = decoded(label);
    fields["dimensions"] = result->geometry().is_planar() ? 2 : 3;
    fields["energy_unit"] = energy_unit(result->length_unit).name;
    all.append(with_report(fields, *result, {labels[rdf], derive(rdf)}, rdf % result->windows(),
                           [result, rdf] { return report_of(*result, rdf); }));
  }
  return all;
}

/// Returns the fields of gofr.Total for the whole and for each window, if the result has weights.
nb::list all_totals(const std::shared_ptr<Result>& result) {
  nb::list all;
  if (!result->spec.weights) return all;
  const auto whole = [result] { return derive_total(*result); };
  all.append(with_report({}, *result, {total_name(result->spec), whole()}, std::nullopt, whole));
  for (std::size_t w = 0; w < result->spec.windows.value_or(0); ++w) {
    const auto part = [result, w] { return derive_total(*result, w, 1); };
    all.append(with_report({}, *result, {window_name(*result, w), part()}, w, part));
  }
  return all;
}

/// Returns the RDFs whose selections or species are these, and that have `places` on their axes. A
/// lag and a window are both numbers, so each place is on a later axis than the one before it.
std::vector<std::size_t> find_rdfs(const Result& result, const nb::bytes& ref, const nb::bytes& sel,
                                   const std::vector<nb::bytes>& places) {
  std::map<std::string, std::string> species;
  const auto is_called = [&](const std::string& selection, const nb::bytes& name) {
    // A longer selection that was typed is not called after its last word.
    const bool has_species = result.spec.partials || std::ranges::count(selection, ' ') == 1;
    if (has_species && !species.contains(selection)) species[selection] = species_in(selection);
    return selection == name.c_str() || (has_species && species[selection] == name.c_str());
  };
  std::vector<std::size_t> found;
  for (std::size_t i = 0; i < result.rdfs.size(); ++i) {
    const RdfLabels& labels = result.rdfs[i];
    const auto is_at = [&](const char* axis, const nb::bytes& place) {
      return labels.axes.contains(axis) && labels.axes.at(axis) == place.c_str();
    };
    std::size_t matched = 0;
    for (const char* axis : {site_axis, lag_axis, window_axis})
      matched += matched < places.size() && is_at(axis, places[matched]) ? 1 : 0;
    if ((is_called(labels.ref, ref) || is_at(site_axis, ref)) && is_called(labels.sel, sel) &&
        matched == places.size())
      found.push_back(i);
  }
  return found;
}

nb::dict densities_dict(const Result& result) {
  nb::dict all;
  for (const auto& [name, density] : number_densities(result)) all[decoded(name)] = density;
  return all;
}

/// Runs `work` without the GIL, and then gives its warnings.
void run_and_warn(const std::function<void(const Warn&)>& work) {
  std::vector<Message> messages;
  {
    const nb::gil_scoped_release released;
    work([&](const Message& message) { messages.push_back(message); });
  }
  std::ranges::for_each(messages, warn_in_python);
}

void save_one(const Result& result, const std::filesystem::path& path, const Texts& plot) {
  run_and_warn([&](const Warn& warn) {
    const std::vector<Output> outputs = outputs_for(std::array{path}, plot);
    check_contents(outputs, result.spec, warn);
    save(result, outputs);
  });
}

Result parse_text(std::string text) {
  std::istringstream stream(std::move(text));
  return parse_result(stream);
}

/// `derived` has new values for options that decide only what is derived.
Result merge_named(std::vector<std::pair<nb::bytes, Result>> given,
                   std::optional<std::size_t> blocks, const nb::dict& derived) {
  std::vector named = transformed(
      given, [](auto& each) { return NamedResult{each.first.c_str(), std::move(each.second)}; });
  std::vector<std::pair<std::string, Value>> changes;
  for (const auto& [name, value] : derived)
    changes.emplace_back(nb::cast<std::string>(name), value_of(value));
  Result sum;
  run_and_warn([&](const Warn& warn) {
    sum = merge(std::move(named), blocks);
    change_derived_options(sum, changes, check_spec, warn);
  });
  return sum;
}

}  // namespace

void bind_results(nb::module_& module) {
  nb::class_<Result>(module, "Result")
      .def_ro("complete", &Result::complete)
      .def("backend", [](const Result& r) { return r.stats.backend; })
      .def("device", [](const Result& r) { return r.stats.device; })
      .def_ro("unit", &Result::length_unit)
      .def("frames", &Result::frames)
      .def("times", [](const Result& r) { return times_tuple(time_span(r)); })
      .def("size", [](const Result& r) { return r.rdfs.size(); })
      .def("r", [](const Result& r) { return to_array(r.geometry().centres()); })
      .def("edges", [](const Result& r) { return to_array(r.geometry().edges()); })
      .def("q",
           [](const Result& r) {
             return r.spec.structure_factor ? to_array(wave_numbers(r.spec)) : nb::none();
           })
      .def("seconds",
           [](const Result& r) {
             const auto [startup, read, count, total] = r.stats.seconds;
             return nb::make_tuple(startup, read, count, total);
           })
      .def("volume", mean_volume)
      .def("densities", densities_dict)
      .def("reports", all_reports, nb::arg("only").none() = nb::none())
      .def("totals", all_totals)
      .def("find", find_rdfs)
      .def("reversed", reversed_partial)
      .def("blocks", split_into_blocks)
      .def("table", long_table)
      .def("panels", [](const Result& r,
                        const std::string& name) { return panel_dicts(panels_of(r, {name})); })
      .def(
          "warn_of_curves",
          [](const Result& r) { run_and_warn([&](const Warn& warn) { warn_of_curves(r, warn); }); })
      .def("warnings", [](const Result& r) { return stored_list(all_warnings(r)); })
      .def("notes", [](const Result& r) { return stored_list(r.remarks.notes); })
      .def("json", format_json, WithoutGil())
      .def(
          "svg", [](const Result& r) { return format_svg(r); }, WithoutGil())
      .def("save", save_one);
  module.def(
      "load", [](const std::filesystem::path& path) { return read_result(path); }, WithoutGil());
  module.def("parse", parse_text, WithoutGil());
  module.def("merge", merge_named, nb::arg("named"), nb::arg("blocks").none(), nb::arg("changes"));
}

}  // namespace gofr::python
