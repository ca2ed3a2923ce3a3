#include "results.hpp"

#include <nanobind/stl/filesystem.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/vector.h>

#include <sstream>

#include "gofr/curves/shell.hpp"
#include "gofr/io/output_file.hpp"
#include "gofr/output/caption.hpp"
#include "gofr/output/reader.hpp"
#include "gofr/output/writers.hpp"
#include "gofr/results/merge.hpp"
#include "messages.hpp"

namespace gofr::python {
namespace {

namespace nb = nanobind;
using WithoutGil = nb::call_guard<nb::gil_scoped_release>;

nb::object shell_tuple(const std::optional<Shell>& shell) {
  if (!shell) return nb::none();
  return nb::make_tuple(shell->peak_r, shell->peak_g, shell->minimum_r, shell->minimum_g,
                        shell->coordination, shell->coordination_error);
}

/// The fields of gofr.Curves.
nb::dict curves_dict(const Result& result, std::size_t rdf) {
  const Curves curves = derive_curves(result, rdf);
  nb::dict fields;
  for (Column& column : columns_of(curves, result.geometry())) {
    const auto convert = [](auto& values) { return to_array(std::move(values)); };
    fields[column.name.c_str()] = std::visit(convert, column.values);
  }
  const auto only = [](const Curve& curve) {
    return curve.empty() ? nb::none() : nb::cast(curve[0]);
  };
  fields["ref"] = to_bytes(result.rdfs[rdf].ref);
  fields["sel"] = to_bytes(result.rdfs[rdf].sel);
  fields["pair_entropy"] = only(curves.pair_entropy.value);
  fields["pair_entropy_error"] = only(curves.pair_entropy.error);
  fields["kb_limit"] = only(curves.kirkwood_buff_limit.value);
  fields["kb_limit_error"] = only(curves.kirkwood_buff_limit.error);
  fields["cell_corrected"] = curves.cell_corrected;
  fields["first_shell"] = shell_tuple(first_shell(curves, result.geometry()));
  return fields;
}

void save_one(const Result& result, const std::filesystem::path& path) {
  const Output output = output_for(path);
  std::vector<std::filesystem::path> inputs;
  for (const Source& source : result.sources) {
    for (const SourceFile& file : source.files) inputs.emplace_back(file.path);
    for (const auto& file : {source.topology, source.index, source.cell_file}) {
      if (file) inputs.emplace_back(file->path);
    }
  }
  check_output(path, inputs);
  save(result, std::array{output});
}

Result parse_text(std::string text) {
  std::istringstream stream(std::move(text));
  return parse_result(stream);
}

Result merge_named(std::vector<Result> results, const std::vector<nb::bytes>& names,
                   std::optional<std::size_t> blocks) {
  std::vector<NamedResult> named;
  named.reserve(results.size());
  for (std::size_t i = 0; i < results.size(); ++i) {
    named.push_back({names.at(i).c_str(), std::move(results[i])});
  }
  const nb::gil_scoped_release released;
  return merge(std::move(named), blocks);
}

}  // namespace

void bind_results(nb::module_& module) {
  nb::class_<Result>(module, "Result")
      .def_ro("complete", &Result::complete)
      .def("backend", [](const Result& r) { return r.effort.backend; })
      .def("device", [](const Result& r) { return r.effort.device; })
      .def_ro("unit", &Result::length_unit)
      .def("frames", &Result::frames)
      .def("times",
           [](const Result& r) -> nb::object {
             const std::optional<TimeSpan> span = time_span(r);
             return span ? nb::object(nb::make_tuple(span->first, span->last)) : nb::none();
           })
      .def("size", [](const Result& r) { return r.rdfs.size(); })
      .def("r", [](const Result& r) { return to_array(r.geometry().centres()); })
      .def("edges", [](const Result& r) { return to_array(r.geometry().edges()); })
      .def("q",
           [](const Result& r) {
             return r.spec.structure_factor ? to_array(wave_numbers(r.geometry())) : nb::none();
           })
      .def("seconds",
           [](const Result& r) {
             const auto [startup, read, count, total] = r.effort.seconds;
             return nb::make_tuple(startup, read, count, total);
           })
      .def("curves", curves_dict)
      .def("legends",
           [](const Result& r, std::size_t most) { return legends(r, r.rdfs.size(), most); })
      .def("json", format_json, WithoutGil())
      .def("svg", format_svg, WithoutGil())
      .def("save", save_one, WithoutGil());
  module.def(
      "load", [](const std::filesystem::path& path) { return read_result(path); }, WithoutGil());
  module.def("parse", parse_text, WithoutGil());
  module.def("merge", merge_named, nb::arg("results"), nb::arg("names"), nb::arg("blocks").none());
}

}  // namespace gofr::python
