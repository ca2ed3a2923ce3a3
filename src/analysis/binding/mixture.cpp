#include "gofr/analysis/binding/mixture.hpp"

#include <algorithm>

namespace gofr {
namespace {

// Other molecules with this share of the atoms are traces, like the ions in water.
constexpr double most_traces = 0.04;

bool has_several(const std::vector<std::string>& column, std::span<const std::int32_t> atoms) {
  return !column.empty() && std::ranges::any_of(atoms, [&](std::int32_t atom) {
    return column[atom] != column[atoms.front()];
  });
}

bool has_several_species(const Topology& topology, std::span<const std::int32_t> atoms) {
  const bool has_elements = !topology.elements.empty() && !topology.elements[atoms.front()].empty();
  return has_several(topology.elements, atoms) || has_several(topology.types, atoms) ||
         (!has_elements && topology.types.empty() && has_several(topology.names, atoms));
}

}  // namespace

bool shows_mixture(const Topology& topology, const Mask& chosen, Centre centres) {
  const std::vector<std::int32_t> atoms = members_of(chosen);
  if (atoms.empty()) return false;
  if (centres == Centre::none ? has_several_species(topology, atoms)
                              : has_several(topology.residue_names, atoms))
    return true;
  const auto taken_of = [&](const std::vector<std::int32_t>& units) {
    Mask taken(units.empty() ? topology.atoms : std::ranges::max(units) + 1);
    for (const std::int32_t atom : atoms) taken[units.empty() ? atom : units[atom]] = 1;
    return taken;
  };
  std::vector molecules = topology.molecules.empty() ? topology.residues : topology.molecules;
  // Many programs put all the atoms of a simple liquid into one residue or molecule.
  if (taken_of(molecules).size() == 1 && topology.bonds.empty()) molecules.clear();
  const Mask taken = taken_of(molecules);
  const std::vector<std::int32_t> none;
  const Mask particles = centres == Centre::none      ? taken_of(none)
                         : centres == Centre::residue ? taken_of(topology.residues)
                                                      : taken;
  if (std::ranges::count(particles, 1) > std::ranges::count(taken, 1)) return true;
  const bool knows_atoms = !topology.names.empty() || !topology.types.empty() ||
                           !topology.elements.empty() || taken.size() < topology.atoms;
  const auto is_taken = [&](std::int32_t molecule) { return taken[molecule] != 0; };
  const auto own =
      molecules.empty() ? std::ssize(atoms) : std::ranges::count_if(molecules, is_taken);
  return knows_atoms &&
         static_cast<double>(own) < (1 - most_traces) * static_cast<double>(topology.atoms);
}

}  // namespace gofr
