#include "gofr/analysis/binding/mixture.hpp"

#include <algorithm>

namespace gofr {
namespace {

// So many other molecules for each chosen one are traces, like the ions in water.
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

bool shows_mixture(const Topology& topology, const Mask& chosen, bool as_centres) {
  const std::vector<std::int32_t> atoms = members_of(chosen);
  if (atoms.empty()) return false;
  if (as_centres ? has_several(topology.residue_names, atoms)
                 : has_several_species(topology, atoms))
    return true;
  const auto& units = topology.molecules.empty() ? topology.residues : topology.molecules;
  std::size_t all = topology.atoms;
  std::size_t own = atoms.size();
  if (!units.empty()) {
    Mask taken(std::ranges::max(units) + 1);
    for (const std::int32_t atom : atoms) taken[units[atom]] = 1;
    all = taken.size();
    own = std::ranges::count(taken, 1);
  }
  if (static_cast<double>(all - own) <= most_traces * static_cast<double>(own)) return false;
  // A part of a pure substance has only its like beside it.
  const std::vector<std::int32_t> everything = members_of(Mask(topology.atoms, 1));
  return topology.residue_names.empty()
             ? has_several_species(topology, everything)
             : has_several(topology.residue_names, everything) ||
                   (all == topology.atoms && has_several_species(topology, everything));
}

}  // namespace gofr
