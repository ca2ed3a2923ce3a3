#include "gofr/analysis/binding/missing_bonds.hpp"

#include <algorithm>
#include <map>

#include "gofr/analysis/spec/isotopes.hpp"
#include "gofr/core/lists.hpp"
#include "gofr/input/selection/conditions.hpp"
#include "gofr/input/selection/seen_bonds.hpp"
#include "gofr/input/topology/atom_names.hpp"
#include "gofr/input/topology/bond_lengths.hpp"
#include "gofr/input/topology/elements.hpp"

namespace gofr {
namespace {

/// Returns the sites that the job has with another topology. Its selections are taken to hold all
/// their candidates, so that the answer is the same for any frame.
std::pair<std::vector<std::size_t>, Counts> outline_with(const JobOnFrame& job,
                                                         const Topology& topology) {
  const Grouping grouping = make_grouping(
      job.spec, find_species(job.spec, topology, job.recipe.index), topology, job.recipe.index);
  const Selector selector(grouping.recipe, topology);
  const std::shared_ptr<const Sites> sites = selector.largest_sites();
  return {sites->sizes, sites->excluded.totals};
}

double length_of(const JobOnFrame& job, AtomPair bond) {
  return short_distance(job.positions[bond[0]], job.positions[bond[1]], make_lattice(job.cell));
}

/// Describes the first of these bonds that has a selected atom, or else the first of all.
std::string describe_one(const JobOnFrame& job, std::span<const AtomPair> bonds) {
  const Mask selected =
      Selection(job.recipe.groups[0], job.topology, job.recipe.index).candidates();
  const auto found = std::ranges::find_if(
      bonds, [&](AtomPair bond) { return selected[bond[0]] != 0 || selected[bond[1]] != 0; });
  const AtomPair bond = found != bonds.end() ? *found : bonds.front();
  return fmt::format("{} and {} are {:.2f} Å apart", describe_atom(job.topology, bond[0]),
                     describe_atom(job.topology, bond[1]), length_of(job, bond));
}

/// The closest pair of an atom from `first` up to `middle` and one from there up to `end`.
AtomPair closest_pair(const JobOnFrame& job, const Lattice& lattice, std::int32_t first,
                      std::int32_t middle, std::int32_t end) {
  // Residues of chains are small, and a large one is joined at its ends.
  constexpr std::int32_t most = 16;
  std::pair<double, AtomPair> best{INFINITY, {}};
  for (std::int32_t a = std::max(first, middle - most); a < middle; ++a) {
    for (std::int32_t b = middle; b < std::min(end, middle + most); ++b)
      best = std::min(best, {short_distance(job.positions[a], job.positions[b], lattice), {a, b}});
  }
  return best.second;
}

/// Beads have no radii, and their bonds are as long as their contacts. But only in a chain do
/// residues usually touch those that follow them in the file.
std::vector<AtomPair> bead_links(const JobOnFrame& job, const Mask& among) {
  // In Å. Martini's longest bonds have 4.7, give or take 0.5.
  constexpr double longest_link = 5.5;
  constexpr std::size_t fewest_links = 4;
  constexpr std::size_t enough_trials = 64;
  struct Trials {
    std::size_t count = 0;
    std::vector<AtomPair> links;
    [[nodiscard]] bool show_chains() const { return 5 * links.size() >= 2 * count; }
  };
  const Topology& topology = job.topology;
  if (topology.residue_names.empty()) return {};
  const Lattice lattice = make_lattice(job.cell);
  std::vector<std::int32_t> starts;
  for (std::int32_t i = 0; i < std::ssize(topology.residues); ++i) {
    if (i == 0 || topology.residues[i] != topology.residues[i - 1]) starts.push_back(i);
  }
  starts.push_back(static_cast<std::int32_t>(topology.atoms));
  const auto has_beads_at = [&](std::size_t r) {
    if (among[starts[r]] == 0 || is_martini_water(topology.residue_names[starts[r]])) return false;
    for (std::int32_t i = starts[r]; i < starts[r + 1]; ++i) {
      if (lacks_element(topology, i)) return true;
    }
    return false;
  };
  std::map<std::pair<std::string_view, std::string_view>, Trials> kinds;
  for (std::size_t r = 0; r + 2 < starts.size(); ++r) {
    if (!has_beads_at(r) || !has_beads_at(r + 1)) continue;
    Trials& kind =
        kinds[{topology.residue_names[starts[r]], topology.residue_names[starts[r + 1]]}];
    if (kind.count >= enough_trials && !kind.show_chains()) continue;
    ++kind.count;
    const AtomPair pair = closest_pair(job, lattice, starts[r], starts[r + 1], starts[r + 2]);
    if (length_of(job, pair) < longest_link) kind.links.push_back(pair);
  }
  std::vector<AtomPair> links;
  for (const auto& [names, kind] : kinds) {
    if (kind.show_chains()) links.insert(links.end(), kind.links.begin(), kind.links.end());
  }
  if (links.size() < fewest_links) links.clear();
  return links;
}

}  // namespace

void check_residues_are_molecules(const JobOnFrame& job) {
  const Topology& topology = job.topology;
  const std::vector<std::int32_t>& residues = topology.residues;
  Mask others(topology.atoms, 1);
  if (!topology.residue_names.empty())
    others = without(std::move(others), fixed_mask({Expression::Kind::water}, topology, {}));
  if (std::ranges::count(others, 0) == std::ssize(others)) return;
  std::vector<AtomPair> bonds = seen_bonds(topology, others, job.positions, job.cell);
  bonds.insert(bonds.end(), topology.bonds.begin(), topology.bonds.end());
  std::ranges::copy(bead_links(job, others), std::back_inserter(bonds));
  std::erase_if(bonds, [&](AtomPair bond) {
    return residues[bond[0]] == residues[bond[1]] || others[bond[0]] == 0 || others[bond[1]] == 0;
  });
  if (bonds.empty()) return;

  const std::vector links = transformed(
      bonds, [&](AtomPair bond) { return AtomPair{residues[bond[0]], residues[bond[1]]}; });
  const std::vector<std::int32_t> molecules = connected_sets(topology.atoms, links);
  Topology joined = topology;
  for (std::int32_t& residue : joined.residues) residue = molecules[residue];
  if (outline_with(job, joined) == outline_with(job, topology)) return;
  throw Error(
      "{}, so a molecule has several residues, and the topology does not say which; give one with "
      "bonds (PSF, prmtop, LAMMPS data, TPR) with {}, or go by residue",
      describe_one(job, bonds), option("topology"));
}

void check_bonds_are_listed(const JobOnFrame& job) {
  const Topology& topology = job.topology;
  std::vector<AtomPair> bonds =
      seen_bonds(topology, Mask(topology.atoms, 1), job.positions, job.cell);
  const Buckets listed = bonded_neighbours(topology);
  std::erase_if(bonds, [&](AtomPair bond) { return std::ranges::count(listed[bond[0]], bond[1]); });
  if (bonds.empty()) return;
  Topology whole = topology;
  whole.bonds.insert(whole.bonds.end(), bonds.begin(), bonds.end());
  if (outline_with(job, whole) == outline_with(job, topology)) return;
  throw Error(
      "{}, but the topology has no bond between them, so it lists only some; give one with all its "
      "bonds (PSF, prmtop, LAMMPS data, TPR) with {}, or use {}",
      describe_one(job, bonds), option("topology"), option("exclude", "residue"));
}

void check_hydrogens_are_listed(const JobOnFrame& job) {
  // In Å. The bonds of C=O, C≡N and C≡C are shorter.
  constexpr double shortest_single_bond = 1.36;
  const Topology& topology = job.topology;
  if (topology.residue_names.empty() || topology.names.empty() ||
      Isotopes::of(job.spec).by_species.contains("C")) {
    return;
  }
  const std::vector<std::string> nuclides = nuclides_of(topology);
  Mask carbons = Selection(parse_selection(job.spec.ref), topology, job.recipe.index).candidates();
  for (std::size_t i = 0; i < topology.atoms; ++i) {
    if (nuclides[i] != "C" || !topology.is_guessed(i, guessed::mass)) carbons[i] = 0;
  }
  if (std::ranges::count(carbons, 0) == std::ssize(carbons)) return;
  const Buckets neighbours =
      bonded_neighbours({.bonds = seen_bonds(topology, carbons, job.positions, job.cell)});
  // One loose end may be a defect, so every atom of a name has to be one.
  std::map<std::pair<std::string_view, std::string_view>, std::int32_t> loose_ends;
  for (const std::int32_t atom : members_of(carbons)) {
    const std::span<const std::int32_t> bonded = neighbours[atom];
    const bool is_end =
        bonded.size() == 1 && length_of(job, {atom, bonded[0]}) > shortest_single_bond;
    const std::pair<std::string_view, std::string_view> kind(topology.residue_names[atom],
                                                             topology.names[atom]);
    std::int32_t& first = loose_ends.try_emplace(kind, atom).first->second;
    if (!is_end) first = -1;
  }
  for (const auto& [kind, atom] : loose_ends) {
    if (atom < 0) continue;
    throw Error(
        "{} is a carbon with one single bond, so it has hydrogens that the file does not list; "
        "give a topology that has masses with {}, name each united atom as in {}, or give {}",
        describe_atom(topology, atom), option("topology"),
        option("types", topology.names[atom] + "=CH3"), option("isotopes", "C=C"));
  }
}

}  // namespace gofr
