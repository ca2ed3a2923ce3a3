#include "gofr/topology/bond_lengths.hpp"

#include <algorithm>
#include <set>

#include "gofr/topology/elements.hpp"

namespace gofr {
namespace {

// In Å. C–C is 1.54, and the shortest bond of one of these metals, Cr=O, about 1.6. What is closer
// than O–H is a Drude particle or another location of one atom.
constexpr double longest_bond = 1.57;
constexpr double longest_to_hydrogen = 1.25;
constexpr double shortest_bond = 0.85;

// Some atom that it is bonded to is listed within this many.
constexpr std::size_t reach = 16;

bool starts_light(const std::string& symbol) {
  return symbol.find_first_of("HCNO") == 0;
}

bool is_doubtful(const Topology& topology, std::size_t atom) {
  const std::string& symbol = topology.elements[atom];
  if (symbol.size() != 2 || !starts_light(symbol) || symbol == "Cl") return false;
  const std::vector<std::int32_t>& residues = topology.residues;
  return (atom > 0 && residues[atom - 1] == residues[atom]) ||
         (atom + 1 < topology.atoms && residues[atom + 1] == residues[atom]);
}

bool has_short_bond(const Topology& topology, std::span<const Vec3f> positions, std::size_t atom) {
  const std::size_t end = std::min(atom + reach + 1, topology.atoms);
  for (std::size_t other = atom - std::min(atom, reach); other < end; ++other) {
    const std::string& symbol = topology.elements[other];
    if (topology.residues[other] != topology.residues[atom] || !starts_light(symbol) ||
        symbol == topology.elements[atom]) {
      continue;
    }
    const bool with_hydrogen = symbol[0] == 'H' || topology.elements[atom][0] == 'H';
    const double r = length(vec_cast<double>(positions[other]) - vec_cast<double>(positions[atom]));
    if (r > shortest_bond && r < (with_hydrogen ? longest_to_hydrogen : longest_bond)) return true;
  }
  return false;
}

}  // namespace

bool has_doubtful_metals(const Topology& topology) {
  if (!topology.elements_guessed || !topology.masses_guessed || topology.residue_names.empty())
    return false;
  for (std::size_t i = 0; i < topology.atoms; ++i) {
    if (is_doubtful(topology, i)) return true;
  }
  return false;
}

void settle_doubtful_metals(Topology& topology, std::span<const Vec3f> positions) {
  const auto kind = [&](std::size_t atom) {
    return std::pair<std::string_view, std::string_view>(topology.residue_names[atom],
                                                         topology.names[atom]);
  };
  std::set<std::pair<std::string_view, std::string_view>> light;
  for (std::size_t i = 0; i < topology.atoms; ++i) {
    if (is_doubtful(topology, i) && has_short_bond(topology, positions, i)) light.insert(kind(i));
  }
  for (std::size_t i = 0; i < topology.atoms; ++i) {
    if (!is_doubtful(topology, i) || !light.contains(kind(i))) continue;
    topology.elements[i].resize(1);
    topology.masses[i] = element_with_symbol(topology.elements[i])->mass;
  }
}

}  // namespace gofr
