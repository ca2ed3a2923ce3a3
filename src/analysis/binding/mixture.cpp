#include "gofr/analysis/binding/mixture.hpp"

#include <algorithm>

namespace gofr {
namespace {

// So many other molecules for each chosen particle are traces, like the ions in water.
constexpr double most_traces = 0.1;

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
  // Returns the numbers of chosen units and of all. Without any, each atom is one.
  const auto count = [&](const std::vector<std::int32_t>& units) -> std::pair<double, double> {
    if (units.empty()) return {atoms.size(), topology.atoms};
    Mask taken(std::ranges::max(units) + 1);
    for (const std::int32_t atom : atoms) taken[units[atom]] = 1;
    return {std::ranges::count(taken, 1), taken.size()};
  };
  auto [own, all] = count(topology.molecules.empty() ? topology.residues : topology.molecules);
  // Many programs put all the atoms of a simple liquid into one residue or molecule.
  if (all == 1 && topology.bonds.empty()) std::tie(own, all) = count({});
  const double particles = centres == Centre::none      ? count({}).first
                           : centres == Centre::residue ? count(topology.residues).first
                                                        : own;
  const bool knows_atoms = !topology.names.empty() || !topology.types.empty() ||
                           !topology.elements.empty() || all < count({}).second;
  return particles > own || (knows_atoms && all - own > most_traces * own);
}

}  // namespace gofr
