// Centres of mass of residues, molecules or selections, wherever the cell's boundary cuts them.
#pragma once

#include <map>

#include "gofr/input/selection/selection.hpp"
#include "gofr/input/selection/sites.hpp"

namespace gofr {

/// What each atom of a centre weighs. With `equal`, virtual sites count too.
enum class Weights : std::uint8_t { mass, equal };

constexpr std::string_view weights_name(Weights weights) {
  return weights == Weights::mass ? "mass" : "equal";
}

class Centres {
 public:
  /// `kinds` has one for each group. Throws Error if the topology lacks the units.
  Centres(std::vector<Centre> kinds, Weights weights, const Topology& topology);

  /// Throws Error if the mass of one of these atoms is not known.
  static void require_masses(const Topology& topology, const Mask& mask);

  /// Fills the sizes, atoms and members of each mask's sites. A centre needs atoms that have mass.
  void make_sites(std::span<const Mask> masks, Sites& sites) const;

  /// Returns the massless sites in the residue or molecule of an atom.
  [[nodiscard]] std::vector<std::int32_t> massless_beside(std::int32_t atom, Centre kind) const;

  /// Whether a centre is of several molecules, which only the host can bring together.
  [[nodiscard]] bool gathers() const { return gathers_; }

  /// Finds how to make whole the units that these sites are in. `place` takes no others.
  void link(const Sites& sites, const Topology& topology);

  [[nodiscard]] std::span<const Link> links() const { return links_; }

  /// Fills in what a device needs for the centres of these sites.
  void describe(const Sites& sites, SiteRecipe& recipe) const;

  /// Writes the position of each site.
  void place(const Sites& sites, std::span<const Vec3f> positions, const Lattice& lattice,
             std::span<Vec3f> centres) const;

 private:
  struct Units {
    std::vector<std::int32_t> of_atom;
    Buckets atoms;
  };

  [[nodiscard]] bool is_in_pieces(std::span<const std::int32_t> members) const;
  [[nodiscard]] Vec3f gather(std::span<const std::int32_t> members, const Vec3f* positions,
                             const Vec3d* whole, const Lattice& lattice) const;

  std::vector<Centre> kinds_;
  /// A whole selection is made of molecules, or of residues or atoms if no larger unit is known.
  std::map<Centre, Units> units_;
  /// For each atom, the body that is made whole with it: its unit, and those that overlap that.
  std::vector<std::int32_t> bodies_;
  bool gathers_ = false;
  std::vector<double> masses_;
  std::vector<Link> links_;
  std::vector<std::size_t> link_starts_{0};
};

}  // namespace gofr
