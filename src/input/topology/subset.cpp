#include "gofr/input/topology/subset.hpp"

namespace gofr {

Topology subset(const Topology& whole, std::span<const std::int32_t> atoms) {
  Topology part{.atoms = atoms.size(),
                .has_bonds = whole.has_bonds,
                .bonds_in_doubt = whole.bonds_in_doubt,
                .warnings = whole.warnings,
                .periodic = whole.periodic};
  const auto take = [&](auto column) {
    if ((whole.*column).empty()) return;
    for (const std::int32_t atom : atoms) (part.*column).push_back((whole.*column)[atom]);
  };
  using T = Topology;
  std::apply([&](auto... columns) { (take(columns), ...); },
             std::tuple(&T::names, &T::types, &T::elements, &T::masses, &T::residue_names,
                        &T::residue_numbers, &T::insertion_codes, &T::chains, &T::segments,
                        &T::residues, &T::molecules, &T::guesses, &T::ids));

  // The atoms that are left out get the numbers after the others, as they are met.
  std::vector<std::int32_t> places(whole.atoms, -1);
  std::int32_t count = 0;
  for (const std::int32_t atom : atoms) places[atom] = count++;
  const std::int32_t kept = count;
  const auto place = [&](std::size_t atom) {
    if (atom >= places.size()) places.resize(atom + 1, -1);
    return places[atom] >= 0 ? places[atom] : places[atom] = count++;
  };
  for (const auto* bonds : {&whole.bonds, &whole.outer_bonds}) {
    for (const auto& [a, b] : *bonds) {
      const AtomPair bond{place(a), place(b)};
      (std::max(bond[0], bond[1]) < kept ? part.bonds : part.outer_bonds).push_back(bond);
    }
  }
  for (const auto& [site, host] : whole.hosts) {
    if (place(site) < kept) part.hosts.push_back({place(site), place(host)});
  }
  return part.atoms > 0 ? from_columns(std::move(part)) : part;
}

}  // namespace gofr
