#include "gofr/input/selection/seen_bonds.hpp"

#include <algorithm>

#include "gofr/input/neighbours/query.hpp"
#include "gofr/input/topology/bond_lengths.hpp"

namespace gofr {
namespace {

// These are shares of the sum of the covalent radii. N≡N has 0.77, and a hydrogen bond over 1.4.
constexpr double shortest_share = 0.75;
constexpr double longest_share = 1.15;
// An ideal gas has about four pairs below a bond's length for every ten at it.
constexpr std::size_t bonds_per_overlap = 10;

}  // namespace

std::vector<AtomPair> seen_bonds(const Topology& topology, const Mask& among,
                                 std::span<const Vec3f> positions, const Cell& cell) {
  std::vector<std::int32_t> atoms;
  std::vector<Vec3f> points;
  std::vector<double> radii;
  for (std::int32_t i = 0; i < std::ssize(topology.elements); ++i) {
    const Element* element = element_with_symbol(topology.elements[i]);
    if (element == nullptr || element->covalent_radius == 0) continue;
    atoms.push_back(i);
    points.push_back(positions[i]);
    radii.push_back(element->covalent_radius);
  }
  if (atoms.empty()) return {};
  const double reach = std::min(2 * longest_share * std::ranges::max(radii), cell.largest_rmax());
  const NeighbourQuery query(points, cell, Bins::with_count(reach, 1));
  const Lattice lattice = make_lattice(cell);

  std::vector<AtomPair> bonds;
  std::size_t overlaps = 0;
  query.in_order(points, [&](std::int32_t a, std::span<const std::int32_t> found) {
    if (among[atoms[a]] == 0) return true;
    for (const std::int32_t b : found) {
      if (b == a || (b < a && among[atoms[b]] != 0)) continue;
      const double share = short_distance(points[a], points[b], lattice) / (radii[a] + radii[b]);
      if (share < shortest_share) {
        ++overlaps;
      } else if (share < longest_share) {
        bonds.push_back({std::min(atoms[a], atoms[b]), std::max(atoms[a], atoms[b])});
      }
    }
    // A frame whose lengths are not in Å has very many overlaps for each atom.
    return overlaps <= atoms.size();
  });
  if (overlaps > atoms.size() || overlaps * bonds_per_overlap > bonds.size()) return {};
  std::ranges::sort(bonds);
  return bonds;
}

}  // namespace gofr
