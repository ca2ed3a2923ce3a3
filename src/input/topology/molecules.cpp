#include "gofr/input/topology/molecules.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "gofr/core/error.hpp"
#include "gofr/input/bytes/fields.hpp"
#include "gofr/input/topology/type_names.hpp"

namespace gofr {

const std::vector<std::int32_t>& unit_column(const Topology& topology, Unit unit) {
  const std::vector<std::int32_t>& column =
      unit == Unit::residue ? topology.residues : topology.molecules;
  if (column.size() == topology.atoms) return column;
  if (unit == Unit::residue) {
    throw Error("the atoms' residues are not known; give a topology that has them with " +
                option("topology"));
  }
  throw Error(
      "the atoms' molecules are not known; give a topology with bonds (PSF, prmtop, LAMMPS data, "
      "TPR) with {}{}",
      option("topology"), topology.residues.empty() ? "" : ", or go by residue");
}

std::string describe_atom(const Topology& topology, std::size_t atom) {
  std::string label;
  if (!topology.names.empty()) {
    label = quote(topology.names[atom]);
  } else if (!topology.types.empty()) {
    label = "type " + quote(topology.types[atom]);
  } else {
    return fmt::format("the atom with index {}", atom);
  }
  if (!topology.residue_names.empty()) label += " in " + quote(topology.residue_names[atom]);
  return fmt::format("the atom with index {} ({})", atom, label);
}

double known_mass(const Topology& topology, std::size_t atom) {
  if (atom < topology.masses.size() && std::isfinite(topology.masses[atom])) {
    return topology.masses[atom];
  }
  throw Error("the mass of {} is not known; {}give a topology that has masses with {}",
              describe_atom(topology, atom), naming_remedy(topology, atom), option("topology"));
}

bool is_water(std::string_view residue_name) {
  return is_among(
      lowered(residue_name),
      " sol wat wate water hoh h2o oh2 ohh hho dod d2o tip tip2 tip3 tip4 tip5 tip3p tip4p tip5p"
      " t3p t4p t4e t5p tp3 tp3m tp4 tp4e tp5 ho4 ho5 spc spce opc opc3 swm4 swm6"
      " spe spc/e spcfw spf spg fb3 fb4 tp3f tp4d tip4e tip4d t4d t4pe op3 opc4 tp5e ");
}

bool is_amino_acid(std::string_view residue_name) {
  // The twenty, then the protonation states and caps of Amber, CHARMM, GROMOS and OPLS.
  constexpr std::string_view known =
      " ALA ARG ASN ASP CYS GLN GLU GLY HIS ILE LEU LYS MET PHE PRO SER THR TRP TYR VAL"
      " ASH CYM CYX GLH HID HIE HIP LYN HSD HSE HSP ASPP GLUP LSN ARGN ASN1 ASPH CYS1 CYS2 CYSH"
      " GLUH HIS1 HIS2 HISA HISB HISD HISE HISH LYSH LYSN PGLU AIB DAB HYP MSE ORN PYL SEC"
      " ACE NME NMA NAC NH2 NHE ";
  // Amber marks the ends of a chain as NALA and CALA.
  const bool may_be_an_end =
      residue_name.size() == 4 && (residue_name[0] == 'N' || residue_name[0] == 'C');
  return is_among(residue_name, known) ||
         (may_be_an_end && is_among(residue_name.substr(1), known));
}

bool is_nucleotide(std::string_view residue_name) {
  // CHARMM's and GROMOS's, then the PDB's and Amber's, which marks the ends of a strand as DA5, DA3
  // and DAN.
  if (is_among(residue_name, " ADE CYT GUA THY URA DADE DCYT DGUA DTHY ")) return true;
  const bool is_marked =
      residue_name.size() > 1 && is_among(residue_name.substr(residue_name.size() - 1), " 5 3 N ");
  // CN is far more often cyanide.
  return residue_name != "CN" &&
         is_among(residue_name.substr(0, residue_name.size() - (is_marked ? 1 : 0)),
                  " A C G T U DA DC DG DT DU RA RC RG RT RU ");
}

Buckets::Buckets(std::span<const Entry> entries) : values_(entries.size()) {
  if (entries.empty()) return;
  starts_.resize(std::ranges::max(entries, {}, &Entry::key).key + std::size_t{2});
  for (const Entry& entry : entries) ++starts_[entry.key];
  // Each bucket is filled from its end, which leaves its start behind.
  std::inclusive_scan(starts_.begin(), starts_.end(), starts_.begin());
  for (std::size_t i = entries.size(); i-- > 0;) {
    values_[--starts_[entries[i].key]] = entries[i].value;
  }
}

Buckets Buckets::of_places(std::span<const std::int32_t> column) {
  std::vector<Entry> entries(column.size());
  for (std::int32_t i = 0; i < std::ssize(column); ++i) entries[i] = {column[i], i};
  return Buckets(entries);
}

Buckets bonded_neighbours(const Topology& topology, bool with_outer) {
  std::vector<Buckets::Entry> ends;
  const auto add = [&](const AtomPair& bond) {
    ends.push_back({bond[0], bond[1]});
    ends.push_back({bond[1], bond[0]});
  };
  std::ranges::for_each(topology.bonds, add);
  if (with_outer) std::ranges::for_each(topology.outer_bonds, add);
  return Buckets(ends);
}

std::vector<std::int32_t> connected_sets(std::size_t atoms, std::span<const AtomPair> links) {
  std::vector<std::int32_t> parent(atoms);
  std::iota(parent.begin(), parent.end(), 0);
  const auto root = [&](std::int32_t atom) {
    while (parent[atom] != atom) atom = parent[atom] = parent[parent[atom]];
    return atom;
  };
  for (const auto& [i, j] : links) {
    const auto [low, high] = std::minmax({root(i), root(j)});
    parent[high] = low;
  }
  std::vector<std::int32_t> sets(atoms);
  std::int32_t count = 0;
  for (std::int32_t i = 0; i < std::ssize(sets); ++i) {
    sets[i] = root(i) == i ? count++ : sets[root(i)];
  }
  return sets;
}

}  // namespace gofr
