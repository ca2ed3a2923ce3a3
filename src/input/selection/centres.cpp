#include "gofr/input/selection/centres.hpp"

#include <complex>
#include <numbers>
#include <utility>

#include "gofr/core/error.hpp"

namespace gofr {
namespace {

GOFR_FMA_CLONES void make_all_whole(std::span<const Link> links, const Vec3f* positions,
                                    const Lattice& lattice, Vec3d* whole) {
  make_whole(links.data(), links.data() + links.size(), positions, lattice, whole);
}

std::vector<std::int32_t> units_for(Centre kind, const Topology& topology) {
  if (const std::optional<Unit> unit = unit_of(kind)) return unit_column(topology, *unit);
  if (!topology.molecules.empty()) return topology.molecules;
  return topology.residues.empty() ? connected_sets(topology.atoms, {}) : topology.residues;
}

/// A body may reach past half the cell's smallest width, where rounding misses the shortest image.
Vec3d shortest_image(Vec3d d, const Lattice& lattice) {
  const Vec3d near = nearest_image(d, lattice);
  const Matrix3& axes = lattice.vectors;
  const Matrix3& rows = lattice.reciprocal;
  const auto step = [](int sign, Vec3d axis, Vec3d row) { return sign * dot(axis, row) * axis; };
  d = near;
  for (int k = 0; k < 27; ++k) {
    const Vec3d image = near + step(k % 3 - 1, axes.a, rows.a) +
                        step(k / 3 % 3 - 1, axes.b, rows.b) + step(k / 9 - 1, axes.c, rows.c);
    if (dot(image, image) < dot(d, d)) d = image;
  }
  return d;
}

struct Piece {
  Vec3d moment{};
  double mass = 0;

  [[nodiscard]] Vec3d centre() const { return 1 / mass * moment; }
};

/// Returns the mean of the pieces' places, taken as angles around each periodic axis.
Vec3d circular_mean(std::span<const Piece> pieces, const Lattice& lattice) {
  const auto along = [&](Vec3d axis, Vec3d row) {
    constexpr double turn = 2 * std::numbers::pi;
    std::complex<double> sum;
    for (const Piece& piece : pieces)
      sum += std::polar(piece.mass, turn * dot(row, piece.centre()));
    return std::arg(sum) / turn * axis;
  };
  const Matrix3& axes = lattice.vectors;
  const Matrix3& rows = lattice.reciprocal;
  return along(axes.a, rows.a) + along(axes.b, rows.b) + along(axes.c, rows.c);
}

}  // namespace

Centres::Centres(std::vector<Centre> kinds, Weights weights, const Topology& topology)
    : kinds_(std::move(kinds)), masses_(topology.masses) {
  masses_.resize(topology.atoms);
  if (weights == Weights::equal) std::ranges::fill(masses_, 1);
  for (const Centre kind : kinds_) {
    if (kind == Centre::none || units_.contains(kind)) continue;
    Units& units = units_[kind];
    units.of_atom = units_for(kind, topology);
    units.atoms = Buckets::of_places(units.of_atom);
  }
}

// Stepping along bonds, or else from each atom to the next, also mends a molecule that is longer
// than half the cell. Unselected atoms are steps on the way; an unbonded massless site is not.
void Centres::link(const Sites& sites, const Topology& topology) {
  std::vector<AtomPair> joins;
  Mask used(topology.atoms);
  std::int32_t site = 0;
  for (std::size_t g = 0; g < kinds_.size(); site += static_cast<std::int32_t>(sites.sizes[g++])) {
    if (kinds_[g] == Centre::none) continue;
    const Units& units = units_.at(kinds_[g]);
    Mask seen(units.atoms.keys());
    const std::span<const std::size_t> starts = sites.members.starts();
    for (std::size_t k = starts[site]; k < starts[site + sites.sizes[g]]; ++k) {
      const std::int32_t member = sites.members.values()[k];
      if (std::exchange(seen[units.of_atom[member]], 1) != 0) continue;
      for (const std::int32_t atom : units.atoms[units.of_atom[member]]) {
        joins.push_back({member, atom});
        used[atom] = 1;
      }
    }
  }
  bodies_ = connected_sets(topology.atoms, joins);
  for (site = 0; site < sites.members.keys(); ++site)
    gathers_ = gathers_ || is_in_pieces(sites.members[site]);

  const Buckets neighbours = bonded_neighbours(topology);
  const Buckets by_body = Buckets::of_places(bodies_);
  std::vector<bool> linked(topology.atoms);
  for (std::int32_t body = 0; body < by_body.keys(); ++body) {
    if (used[by_body[body].front()] == 0) continue;
    std::int32_t previous = -1;
    for (const std::int32_t atom : by_body[body]) {
      if (masses_[atom] == 0) continue;
      std::size_t next = links_.size();
      if (!linked[atom]) links_.push_back({atom, previous < 0 ? atom : previous});
      linked[atom] = true;
      for (; next < links_.size(); ++next) {
        const std::int32_t anchor = links_[next].atom;
        for (const std::int32_t other : neighbours[anchor]) {
          if (linked[other] || bodies_[other] != body) continue;
          linked[other] = true;
          links_.push_back({other, anchor});
        }
      }
      previous = atom;
    }
    link_starts_.push_back(links_.size());
  }
}

void Centres::require_masses(const Topology& topology, const Mask& mask) try {
  for (std::size_t i = 0; i < mask.size(); ++i) {
    if (mask[i] != 0) known_mass(topology, i);
  }
} catch (const Error& error) {
  throw Error(error.message() + ", or weigh all atoms alike with " +
              option("com_weights", "equal"));
}

void Centres::make_sites(std::span<const Mask> masks, Sites& sites) const {
  std::vector<Buckets::Entry> members;
  const auto add = [&](std::int32_t atom, bool is_first) {
    if (is_first) sites.atoms.push_back(atom);
    members.push_back({static_cast<std::int32_t>(sites.atoms.size()) - 1, atom});
  };
  for (std::size_t g = 0; g < masks.size(); ++g) {
    const std::size_t before = sites.atoms.size();
    if (kinds_[g] == Centre::none) {
      for (const std::int32_t atom : members_of(masks[g])) add(atom, true);
    } else {
      const Buckets& units = units_.at(kinds_[g]).atoms;
      for (std::int32_t unit = 0; unit < units.keys(); ++unit) {
        const std::size_t site = kinds_[g] == Centre::whole ? before : sites.atoms.size();
        for (const std::int32_t atom : units[unit]) {
          if (masks[g][atom] != 0 && masses_[atom] > 0) add(atom, sites.atoms.size() == site);
        }
      }
    }
    sites.sizes.push_back(sites.atoms.size() - before);
  }
  sites.members = Buckets(members);
}

std::vector<std::int32_t> Centres::massless_beside(std::int32_t atom, Centre kind) const {
  std::vector<std::int32_t> found;
  if (kind == Centre::none) return found;
  const Units& units = units_.at(kind);
  std::ranges::copy_if(units.atoms[units.of_atom[atom]], std::back_inserter(found),
                       [&](std::int32_t other) { return masses_[other] == 0; });
  return found;
}

bool Centres::is_in_pieces(std::span<const std::int32_t> members) const {
  return std::ranges::any_of(
      members, [&](std::int32_t atom) { return bodies_[atom] != bodies_[members.front()]; });
}

// Bodies that follow and touch each other, as the residues of a chain do, stay one piece. Each
// piece is then taken at its image nearest to the middle of all.
Vec3f Centres::gather(std::span<const std::int32_t> members, const Vec3f* positions,
                      const Vec3d* whole, const Lattice& lattice) const {
  // In Å. The α-carbons of a chain are 3.8 apart.
  constexpr double touching = 4;
  std::vector<Piece> pieces(1);
  Vec3d shift{};
  std::int32_t previous = members.front();
  for (const std::int32_t atom : members) {
    if (bodies_[atom] != bodies_[previous]) {
      const Vec3d step = nearest_image(positions[previous], positions[atom], lattice);
      shift = shift + whole[previous] + step - whole[atom];
      if (length(step) > touching) pieces.emplace_back();
    }
    pieces.back().moment = pieces.back().moment + masses_[atom] * (whole[atom] + shift);
    pieces.back().mass += masses_[atom];
    previous = atom;
  }
  const Vec3d middle = circular_mean(pieces, lattice);
  Piece all;
  for (const Piece& piece : pieces) {
    all.moment = all.moment + piece.mass * shortest_image(piece.centre() - middle, lattice);
    all.mass += piece.mass;
  }
  // It lies among the atoms' own images, as a condition on z or a layer expects.
  const Vec3d first = vec_cast<double>(positions[members.front()]);
  const Vec3d reach = shortest_image(pieces.front().centre() - middle, lattice) - all.centre();
  return vec_cast<float>(first + (pieces.front().centre() - whole[members.front()]) - reach);
}

void Centres::place(const Sites& sites, std::span<const Vec3f> positions, const Lattice& lattice,
                    std::span<Vec3f> centres) const {
  // Fresh memory for each frame would cost more than the arithmetic.
  thread_local std::vector<Vec3d> whole;
  whole.resize(positions.size());
  make_all_whole(links_, positions.data(), lattice, whole.data());
  for (std::int32_t site = 0; site < sites.members.keys(); ++site) {
    const std::span<const std::int32_t> own = sites.members[site];
    centres[site] = gathers_ && is_in_pieces(own)
                        ? gather(own, positions.data(), whole.data(), lattice)
                        : centre_of(own.data(), own.data() + own.size(), positions.data(),
                                    whole.data(), masses_.data());
  }
}

void Centres::describe(const Sites& sites, SiteRecipe& recipe) const {
  recipe.links = links_;
  recipe.link_starts = link_starts_;
  recipe.members = sites.members.values();
  recipe.member_starts = sites.members.starts();
  recipe.masses = masses_;
}

}  // namespace gofr
