// Centres of mass of residues or molecules, wherever the cell's boundary cuts them.
#pragma once

#include "gofr/selection/selection.hpp"
#include "gofr/selection/sites.hpp"

namespace gofr {

class Centres {
 public:
  /// An atom is moved to the image that is nearest to its anchor, which comes earlier in the list.
  /// The first atom of a unit is its own anchor.
  struct Link {
    std::int32_t atom;
    std::int32_t anchor;
  };

  /// Throws Error if the topology lacks the units.
  Centres(Unit unit, const Topology& topology);

  /// Throws Error if the mass of one of these atoms is not known.
  static void require_masses(const Topology& topology, const Mask& mask);

  /// Fills the sizes, atoms and members of one site for each unit that has mass in each mask.
  void make_sites(std::span<const Mask> masks, Sites& sites) const;

  [[nodiscard]] std::int32_t unit_of(std::int32_t atom) const { return units_[atom]; }

  /// Writes the position of each site.
  void place(const Sites& sites, std::span<const Vec3f> positions, const Lattice& lattice,
             std::span<Vec3f> centres) const;

 private:
  void link_atoms(const Buckets& neighbours);

  std::vector<std::int32_t> units_;
  Buckets by_unit_;
  std::vector<double> masses_;
  std::vector<Link> links_;
};

}  // namespace gofr
