#include "gofr/selection/centres.hpp"

#include "gofr/core/pair_bin.hpp"

namespace gofr {
namespace {

GOFR_FMA_CLONES void make_whole(std::span<const Centres::Link> links,
                                std::span<const Vec3f> positions, const Lattice& lattice,
                                std::span<Vec3d> whole) {
  for (const auto [atom, anchor] : links) {
    whole[atom] = atom == anchor
                      ? vec_cast<double>(positions[atom])
                      : whole[anchor] + nearest_image(positions[anchor], positions[atom], lattice);
  }
}

}  // namespace

Centres::Centres(Unit unit, const Topology& topology)
    : units_(unit_column(topology, unit)), masses_(topology.masses) {
  masses_.resize(topology.atoms);
  std::vector<Buckets::Entry> entries(units_.size());
  for (std::size_t i = 0; i < units_.size(); ++i) {
    entries[i] = {units_[i], static_cast<std::int32_t>(i)};
  }
  by_unit_ = Buckets(entries);
  link_atoms(bonded_neighbours(topology));
}

// Stepping along bonds, or else from each atom to the next, also mends a molecule that is longer
// than half the cell. Unselected atoms are steps on the way; an unbonded massless site is not.
void Centres::link_atoms(const Buckets& neighbours) {
  std::vector<bool> linked(units_.size());
  for (std::int32_t unit = 0; unit < by_unit_.keys(); ++unit) {
    std::int32_t previous = -1;
    for (const std::int32_t atom : by_unit_[unit]) {
      if (masses_[atom] == 0) continue;
      std::size_t next = links_.size();
      if (!linked[atom]) links_.push_back({atom, previous < 0 ? atom : previous});
      linked[atom] = true;
      for (; next < links_.size(); ++next) {
        const std::int32_t anchor = links_[next].atom;
        for (const std::int32_t other : neighbours[anchor]) {
          if (linked[other] || units_[other] != unit) continue;
          linked[other] = true;
          links_.push_back({other, anchor});
        }
      }
      previous = atom;
    }
  }
}

void Centres::require_masses(const Topology& topology, const Mask& mask) {
  for (std::size_t i = 0; i < mask.size(); ++i) {
    if (mask[i] != 0) known_mass(topology, i);
  }
}

void Centres::make_sites(std::span<const Mask> masks, Sites& sites) const {
  std::vector<Buckets::Entry> members;
  for (const Mask& mask : masks) {
    const std::size_t before = sites.atoms.size();
    for (std::int32_t unit = 0; unit < by_unit_.keys(); ++unit) {
      const auto site = static_cast<std::int32_t>(sites.atoms.size());
      for (const std::int32_t atom : by_unit_[unit]) {
        if (mask[atom] == 0 || masses_[atom] <= 0) continue;
        if (members.empty() || members.back().key != site) sites.atoms.push_back(atom);
        members.push_back({site, atom});
      }
    }
    sites.sizes.push_back(sites.atoms.size() - before);
  }
  sites.members = Buckets(members);
}

void Centres::place(const Sites& sites, std::span<const Vec3f> positions, const Lattice& lattice,
                    std::span<Vec3f> centres) const {
  std::vector<Vec3d> whole(positions.size());
  make_whole(links_, positions, lattice, whole);
  for (std::int32_t site = 0; site < sites.members.keys(); ++site) {
    // Relative to the first atom, so that the centre of one atom is that atom, to the last bit.
    const std::int32_t first = sites.atoms[site];
    Vec3d moment{};
    double mass = 0;
    for (const std::int32_t atom : sites.members[site]) {
      moment = moment + masses_[atom] * (whole[atom] - whole[first]);
      mass += masses_[atom];
    }
    centres[site] = vec_cast<float>(vec_cast<double>(positions[first]) + 1 / mass * moment);
  }
}

}  // namespace gofr
