#include "gofr/input/topology/topology.hpp"

#include <algorithm>
#include <unordered_map>
#include <utility>

#include "gofr/core/error.hpp"
#include "gofr/input/topology/elements.hpp"
#include "gofr/input/topology/molecules.hpp"

namespace gofr {
namespace {

/// A virtual site or a Drude particle has next to no mass, and no element.
bool is_extra_particle(const Topology& topology, std::size_t atom) {
  return !topology.masses.empty() && topology.masses[atom] < heaviest_drude &&
         (topology.elements.empty() || topology.elements[atom].empty());
}

/// Amber and CHARMM exclude an extra particle together with the one atom that it is bonded to. One
/// without a bond belongs to the last heavy atom before it in its residue.
void find_hosts(Topology& topology) {
  std::optional<Buckets> neighbours;
  std::vector<bool> has_host(topology.atoms);
  for (const auto& [site, host] : topology.hosts) has_host[site] = true;
  const auto count = static_cast<std::int32_t>(topology.atoms);
  for (std::int32_t i = 0, heavy = -1; i < count; ++i) {
    if (topology.residues.empty() || (i > 0 && topology.residues[i] != topology.residues[i - 1]))
      heavy = -1;
    if (!is_extra_particle(topology, i)) {
      if (heavy < 0 || topology.elements.empty() || topology.elements[i] != "H") heavy = i;
      continue;
    }
    if (has_host[i]) continue;
    if (!neighbours) neighbours = bonded_neighbours(topology);
    const std::span<const std::int32_t> bonded = (*neighbours)[i];
    if (bonded.empty() && heavy >= 0 && topology.masses[i] == 0) {
      topology.hosts.push_back({i, heavy});
    } else if (bonded.size() == 1 && !topology.elements.empty() &&
               !topology.elements[bonded[0]].empty()) {
      topology.hosts.push_back({i, bonded[0]});
    }
  }
}

/// Whether every atom that is not alone in its residue has a bond.
bool bonds_cover_residues(const Topology& topology) {
  std::vector<bool> bonded(topology.atoms);
  for (const auto& [i, j] : topology.bonds) bonded[i] = bonded[j] = true;
  for (const auto& [site, host] : topology.hosts) bonded[site] = bonded[host] = true;
  for (std::size_t i = 1; i < topology.residues.size(); ++i) {
    if (topology.residues[i] == topology.residues[i - 1] && !(bonded[i] && bonded[i - 1])) {
      return false;
    }
  }
  return !topology.bonds.empty();
}

}  // namespace

bool Topology::has_guessed(std::uint8_t what) const {
  return std::ranges::any_of(guesses, [&](std::uint8_t bits) { return (bits & what) != 0; });
}

void complete(Topology& topology, const Locate& locate) {
  const auto negative = std::ranges::find_if(topology.masses, [](double m) { return m < 0; });
  if (negative != topology.masses.end()) {
    throw Error("atom {} has the negative mass {:g}", negative - topology.masses.begin() + 1,
                *negative);
  }
  const auto drop_if_all = [](auto& column, const auto& blank) {
    if (std::ranges::count(column, blank) == std::ssize(column)) column = {};
  };
  drop_if_all(topology.chains, std::string());
  drop_if_all(topology.segments, std::string());
  drop_if_all(topology.insertion_codes, ' ');
  decide_elements_and_masses(topology, locate);
  if (topology.has_bonds || !topology.bonds.empty()) find_hosts(topology);
  if (topology.bonds_in_doubt && !bonds_cover_residues(topology)) topology.has_bonds = false;
  if (topology.molecules.empty() && topology.has_bonds) {
    std::vector<AtomPair> links = topology.bonds;
    links.insert(links.end(), topology.hosts.begin(), topology.hosts.end());
    topology.molecules = connected_sets(topology.atoms, links);
  }
}

Topology from_columns(Topology t, const Locate& locate) {
  const bool is_complete = t.atoms > 0;
  const std::array sizes{t.names.size(),    t.types.size(),         t.elements.size(),
                         t.masses.size(),   t.residue_names.size(), t.residue_numbers.size(),
                         t.residues.size(), t.molecules.size(),     t.insertion_codes.size(),
                         t.chains.size(),   t.segments.size(),      t.guesses.size()};
  t.atoms = std::max(t.atoms, std::ranges::max(sizes));
  if (t.atoms == 0 || std::ranges::any_of(sizes, [&](auto n) { return n != 0 && n != t.atoms; })) {
    throw UsageError("{} needs columns of one length, with a value for each atom",
                     option("topology"));
  }
  for (const auto& [a, b] : t.bonds) {
    if (std::min(a, b) >= 0 && std::cmp_less(std::max(a, b), t.atoms)) continue;
    throw UsageError("a bond joins {} and {}, but the atoms are 0 to {}", a, b, t.atoms - 1);
  }
  for (std::vector<std::int32_t>* units : {&t.residues, &t.molecules}) {
    std::unordered_map<std::int32_t, std::int32_t> seen;
    for (std::int32_t& unit : *units) unit = seen.try_emplace(unit, seen.size()).first->second;
  }
  if (!is_complete) complete(t, locate);
  return t;
}

void add_residue(Topology& topology, std::string_view name, std::int64_t number, bool breaks) {
  std::int32_t residue = 0;
  if (!topology.residues.empty()) {
    const bool is_new = breaks || name != topology.residue_names.back() ||
                        number != topology.residue_numbers.back();
    residue = topology.residues.back() + (is_new ? 1 : 0);
  }
  topology.residues.push_back(residue);
  topology.residue_names.emplace_back(name);
  topology.residue_numbers.push_back(number);
}

void set_molecule_ids(Topology& topology, std::vector<std::int64_t> ids) {
  if (std::ranges::all_of(ids, [](std::int64_t id) { return id == 0; })) return;
  std::unordered_map<std::int64_t, std::int32_t> seen;
  std::int32_t count = 0;
  for (const std::int64_t id : ids) {
    const bool is_new = id == 0 || seen.try_emplace(id, count).second;
    topology.molecules.push_back(is_new ? count++ : seen[id]);
  }
  topology.residues = topology.molecules;
  topology.residue_numbers = std::move(ids);
}

}  // namespace gofr
