#include "gofr/analysis/binding/stand_ins.hpp"

#include "gofr/core/note.hpp"
#include "gofr/input/selection/conditions.hpp"
#include "gofr/input/topology/elements.hpp"

namespace gofr {
namespace {

/// Counts the atoms with mass that belong to no species, and so to no partial.
std::size_t unlabelled_atoms(const Topology& topology, Property property) {
  const std::vector<std::string>& column = text_column(topology, property);
  std::size_t count = 0;
  for (std::size_t i = 0; i < column.size(); ++i) {
    if (column[i].empty() && (topology.masses.empty() || topology.masses[i] != 0)) ++count;
  }
  return count;
}

/// Without elements, no distance tells whether two atoms are bonded.
bool has_all_elements(const Topology& topology) {
  for (std::size_t i = 0; i < topology.atoms; ++i) {
    if (lacks_element(topology, i)) return false;
  }
  return true;
}

}  // namespace

bool let_residues_stand_in(Spec& spec, const Topology& topology, const Warn& warn) {
  const bool needed = spec.counts(Centre::molecule) || spec.exclude.unit == Unit::molecule ||
                      spec.each == Each::molecule;
  if (!needed || !topology.molecules.empty() || topology.residues.empty() ||
      std::ranges::any_of(distinct_values(topology.residue_names, Mask(topology.atoms, 1)),
                          is_amino_acid)) {
    return false;
  }
  const Message fact =
      "the topology has no bonds or molecules, so each residue is taken as a molecule";
  warn(has_all_elements(topology) ? note(fact) : fact + "; a chain of beads may have several");
  for (std::optional<Unit>* unit : {&spec.com, &spec.exclude.unit}) {
    if (*unit) *unit = Unit::residue;
  }
  const auto go_by_residue = [](std::string& text) {
    const std::string_view word = keyword(Centre::molecule);
    if (centre_in(text) == Centre::molecule)
      text.replace(text.find(word), word.size(), keyword(Centre::residue));
  };
  go_by_residue(spec.ref);
  std::ranges::for_each(spec.sel, go_by_residue);
  if (spec.each == Each::molecule) spec.each = Each::residue;
  return true;
}

void warn_of_topology(const Spec& spec, const Topology& topology, const Warn& warn) {
  if (spec.exclude.bonds > 0 && !topology.has_bonds && !has_all_elements(topology)) {
    warn(
        compose("the topology may list only some of its bonds, as a PDB file "
                "does, and {} follows only those",
                option("exclude")));
  }
  for (const Unit unit : {Unit::residue, Unit::molecule}) {
    if (!spec.counts(centre_of(unit)) && spec.exclude.unit != unit) continue;
    // Units count from 0, so only lone atoms get this far.
    const std::vector<std::int32_t>& units = unit_column(topology, unit);
    if (std::ranges::find(units, std::ssize(units) - 1) == units.end()) continue;
    warn(fmt::format("each {0} of the topology is a single atom, so going by {0} changes nothing",
                     unit_name(unit)));
  }
  if (!spec.partials || spec.partials == Property::element) return;
  if (const std::size_t count = unlabelled_atoms(topology, *spec.partials); count > 0) {
    warn(fmt::format("{} atoms have no {}, and are in no partial", count, keyword(*spec.partials)));
  }
}

}  // namespace gofr
