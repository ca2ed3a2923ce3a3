#include "gofr/input/topology/bond_lengths.hpp"

#include <algorithm>
#include <cmath>
#include <map>

#include "gofr/core/error.hpp"
#include "gofr/core/lists.hpp"

namespace gofr {
namespace {

// A bond is at most this much longer than the sum of the covalent radii. That parts C–C, up to
// 1.64 Å, from Co–C at 1.8, and S–O, up to 1.85 Å, from Sn–O at 2.05.
constexpr double bond_stretch = 1.08;
// In Å. What is closer than O–H is a Drude particle or a virtual site.
constexpr double shortest_bond = 0.85;
// An atom is mostly listed within this many places of one that it is bonded to.
constexpr std::size_t near_places = 16;
// So many atoms of a kind are tried, since a bond may be stretched in any one of them.
constexpr std::size_t tried_atoms = 4;
// Searches through all the atoms stop after this many distances, which take a fraction of a second.
constexpr std::size_t most_distances = 20'000'000;

Lattice lattice_of(const std::optional<Cell>& cell) {
  try {
    if (!cell) return {};
    cell->check();
    return make_lattice(*cell);
  } catch (const Error&) {
    // The job refuses such a cell later, unless the user has given another.
    return {};
  }
}

class BondSearch {
 public:
  BondSearch(const Topology& topology, const Configuration& frame,
             std::span<const NameReading> readings)
      : topology_(topology),
        positions_(frame.positions),
        lattice_(lattice_of(frame.cell)),
        radii_(transformed(readings, [](const NameReading& reading) {
          return (reading.initial != nullptr ? reading.initial : reading.element)->covalent_radius;
        })) {}

  /// Whether an atom has a bond to one that is listed within `places` of it.
  [[nodiscard]] bool has_bond(std::size_t atom, std::size_t places) const {
    const std::size_t end = std::min(atom + places + 1, radii_.size());
    for (std::size_t other = atom - std::min(atom, places); other < end; ++other) {
      if (radii_[other] == 0) continue;
      const double r = short_distance(positions_[atom], positions_[other], lattice_);
      if (r > shortest_bond && r < bond_stretch * (radii_[atom] + radii_[other])) return true;
    }
    return false;
  }

  /// Whether some other non-metal of an atom's residue has a bond.
  [[nodiscard]] bool shows_bonds_around(std::size_t atom) const {
    const std::vector<std::int32_t>& residues = topology_.residues;
    const std::size_t end = std::min(atom + near_places + 1, radii_.size());
    for (std::size_t other = atom - std::min(atom, near_places); other < end; ++other) {
      const bool same_residue = residues.empty() || residues[other] == residues[atom];
      if (same_residue && radii_[other] > 0 && has_bond(other, near_places)) return true;
    }
    return false;
  }

  /// An XYZ file may be in nm, in which a bond is far shorter than any in Å.
  [[nodiscard]] bool may_be_angstroms() const {
    return !topology_.residue_names.empty() ||
           std::ranges::adjacent_find(positions_, [](Vec3f a, Vec3f b) {
             return short_distance(a, b, {}) < shortest_bond;
           }) == positions_.end();
  }

 private:
  const Topology& topology_;
  std::span<const Vec3f> positions_;
  Lattice lattice_;
  /// Each atom's covalent radius, if it is taken for the non-metal that its name may stand for.
  std::vector<double> radii_;
};

}  // namespace

double short_distance(Vec3f a, Vec3f b, const Lattice& lattice) {
  const Vec3d d = vec_cast<double>(a) - vec_cast<double>(b);
  const auto& [vectors, reciprocal] = lattice;
  return length(d - std::rint(dot(reciprocal.a, d)) * vectors.a -
                std::rint(dot(reciprocal.b, d)) * vectors.b -
                std::rint(dot(reciprocal.c, d)) * vectors.c);
}

void settle_by_bonds(const Topology& topology, std::span<const std::string> names,
                     std::span<const std::size_t> doubtful, const Configuration& frame,
                     std::span<NameReading> readings) {
  if (frame.positions.size() != topology.atoms) return;
  const BondSearch search(topology, frame, readings);
  if (!search.may_be_angstroms()) return;
  std::map<std::pair<std::string_view, std::string_view>, std::vector<std::size_t>> kinds;
  for (const std::size_t atom : doubtful) {
    const bool named = !topology.residue_names.empty();
    kinds[{named ? topology.residue_names[atom] : std::string_view(), names[atom]}].push_back(atom);
  }
  std::size_t distances = 0;
  for (const auto& [kind, atoms] : kinds) {
    const std::span tried = std::span(atoms).first(std::min(atoms.size(), tried_atoms));
    const auto any_has_bond = [&](std::size_t places) {
      return std::ranges::any_of(tried, [&](auto atom) { return search.has_bond(atom, places); });
    };
    bool bonded = any_has_bond(near_places);
    if (!bonded) {
      distances += tried.size() * topology.atoms;
      if (distances > most_distances) continue;
      bonded = any_has_bond(topology.atoms);
    }
    if (!bonded && !search.shows_bonds_around(atoms.front())) continue;
    for (const std::size_t atom : atoms) {
      NameReading& reading = readings[atom];
      reading.element = bonded ? reading.initial : reading.whole;
    }
  }
}

}  // namespace gofr
