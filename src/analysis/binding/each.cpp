#include "gofr/analysis/binding/each.hpp"

#include <cctype>
#include <numeric>
#include <unordered_map>

namespace gofr {
namespace {

/// Empty if the topology has no residue numbers.
std::string residue_label(const Topology& topology, std::size_t atom) {
  if (topology.residue_numbers.empty()) return "";
  std::string label = topology.residue_names.empty() ? "" : topology.residue_names[atom];
  if (label.empty()) label = "residue ";
  // TIP3 and 12 would run together.
  if (std::isdigit(static_cast<unsigned char>(label.back())) != 0) label += ' ';
  label += std::to_string(topology.residue_numbers[atom]);
  const char code = topology.insertion_codes.empty() ? ' ' : topology.insertion_codes[atom];
  return code == ' ' ? label : label + code;
}

std::string site_label(const Topology& topology, Each each, std::size_t atom, std::int32_t unit) {
  const std::string residue = residue_label(topology, atom);
  if (each == Each::residue && !residue.empty()) return residue;
  if (each != Each::atom) return fmt::format("{} {}", each_name(each), unit + 1);
  if (residue.empty() || topology.names.empty()) return fmt::format("index {}", atom);
  return residue + ":" + topology.names[atom];
}

std::vector<std::int32_t> units_of(const Topology& topology, Each each) {
  if (each != Each::atom)
    return unit_column(topology, each == Each::residue ? Unit::residue : Unit::molecule);
  std::vector<std::int32_t> atoms(topology.atoms);
  std::iota(atoms.begin(), atoms.end(), 0);
  return atoms;
}

}  // namespace

void split_into_sites(const Spec& spec, const Topology& topology, Grouping& grouping) {
  const Each each = spec.each.value();
  const std::vector<std::int32_t> units = units_of(topology, each);
  const bool needs_mass = spec.ref_centre() != Centre::none && spec.com_weights == Weights::mass &&
                          !topology.masses.empty();
  std::vector<std::int32_t> group_of_unit(std::ranges::max(units) + 1, -1);
  std::vector<std::int32_t> first_atoms;
  const Selection ref(parse_selection(spec.ref), topology, grouping.recipe.index);
  for (const std::int32_t atom : members_of(ref.candidates())) {
    if (group_of_unit[units[atom]] >= 0 || (needs_mass && topology.masses[atom] == 0)) continue;
    group_of_unit[units[atom]] = static_cast<std::int32_t>(first_atoms.size());
    first_atoms.push_back(atom);
  }
  if (first_atoms.size() > max_sites) {
    throw Error("{} finds {} of them, and the limit is {}; narrow the atoms with {}",
                option("each", each_name(each)), first_atoms.size(), max_sites, option("ref"));
  }
  // With no site at all, one empty group lets the usual message name the selection.
  const std::size_t sites = std::max<std::size_t>(first_atoms.size(), 1);
  const std::size_t rdfs = sites * std::max<std::size_t>(spec.sel.size(), 1);
  if (rdfs * Geometry(spec).size() > max_values) {
    throw Error(
        "{} RDFs of {} bins are too many: the limit is {} bins in all; ask for fewer with {} or {}",
        rdfs, Geometry(spec).size(), max_values, option("bins"), option("ref"));
  }
  grouping.recipe.split = {transformed(units, [&](auto unit) { return group_of_unit[unit]; }),
                           static_cast<std::int32_t>(sites)};

  Texts& names = grouping.sites;
  std::unordered_map<std::string, int> uses;
  for (const std::int32_t atom : first_atoms)
    ++uses[names.emplace_back(site_label(topology, each, atom, units[atom]))];
  // Residue numbers wrap, and repeat from chain to chain.
  for (std::size_t k = 0; k < names.size(); ++k) {
    if (uses[names[k]] > 1) names[k] += fmt::format(" (index {})", first_atoms[k]);
  }
  names.resize(sites);
}

}  // namespace gofr
