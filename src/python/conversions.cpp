// Messages, values, topologies and cells as they cross between Python and the library.
#include <nanobind/stl/array.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/vector.h>

#include "bindings.hpp"
#include "gofr/core/error.hpp"
#include "gofr/input/topology/subset.hpp"
#include "gofr/job/option_table.hpp"

namespace gofr::python {
namespace {

template <class Visit>
void for_each_column(Topology& topology, const Visit& visit) {
  visit("atoms", topology.atoms);
  visit("names", topology.names);
  visit("types", topology.types);
  visit("elements", topology.elements);
  visit("masses", topology.masses);
  visit("residue_names", topology.residue_names);
  visit("residue_numbers", topology.residue_numbers);
  visit("insertion_codes", topology.insertion_codes);
  visit("chains", topology.chains);
  visit("segments", topology.segments);
  visit("residues", topology.residues);
  visit("molecules", topology.molecules);
  visit("bonds", topology.bonds);
  visit("has_bonds", topology.has_bonds);
  visit("bonds_in_doubt", topology.bonds_in_doubt);
  visit("hosts", topology.hosts);
  visit("periodic", topology.periodic);
  visit("guesses", topology.guesses);
  visit("warnings", topology.warnings);
}

}  // namespace

std::string spell_keyword(const std::string& name, const std::string& value) {
  if (name == "output") return saving_a_result;
  const Option* row = described(name);
  if (row != nullptr && row->form.empty()) return name + "=True";
  if (row == nullptr || value.empty()) return name + "=";
  return name + "=" +
         (name == "cell" && value != "none" ? "(A, B, C)" : literal(*row, value, '\''));
}

nb::object to_text(const Message& message) {
  const std::string text = message.spelled(spell_keyword);
  return nb::bytes(text.data(), text.size()).attr("decode")("utf-8", "backslashreplace");
}

void warn_in_python(const Message& warning) {
  nb::module_::import_("gofr._errors").attr("warn")(to_text(warning));
}

Value value_of(nb::handle item) {
  if (nb::isinstance<nb::bool_>(item)) return nb::cast<bool>(item);
  if (nb::isinstance<nb::int_>(item)) return nb::cast<std::int64_t>(item);
  if (nb::isinstance<nb::float_>(item)) return nb::cast<double>(item);
  const auto bytes = nb::cast<nb::bytes>(item);
  return std::string(bytes.c_str(), bytes.size());
}

Cell cell_at(const Cells& cells, std::size_t i, Cell (*from_lengths)(Vec3d, Vec3d)) {
  const auto row = [&](int j) { return Vec3d{cells(i, j, 0), cells(i, j, 1), cells(i, j, 2)}; };
  return cells.shape(1) == 2 ? from_lengths(row(0), row(1)) : Cell{{row(0), row(1), row(2)}};
}

nb::dict to_columns(Topology topology) {
  nb::dict columns;
  for_each_column(topology, [&](const char* name, const auto& column) { columns[name] = column; });
  return columns;
}

Topology topology_of(const nb::dict& columns, const Locate& locate) {
  Topology topology;
  for_each_column(topology, [&](const char* name, auto& column) {
    if (columns.contains(name) && !nb::try_cast(columns[name], column))
      throw UsageError("{} has {} of a wrong kind or shape", option("topology"), name);
  });
  // Earlier pickles flag whole columns.
  for (const auto& [flag, bits] : {std::pair("elements_guessed", guessed::element_by_name),
                                   std::pair("masses_guessed", guessed::mass)}) {
    if (!columns.contains(flag) || !nb::cast<bool>(columns[flag])) continue;
    topology.guesses.resize(topology.atoms);
    for (std::uint8_t& each : topology.guesses) each |= bits;
  }
  topology = from_columns(std::move(topology), locate);
  if (!columns.contains("kept")) return topology;
  return subset(topology, nb::cast<std::vector<std::int32_t>>(columns["kept"]));
}

}  // namespace gofr::python
