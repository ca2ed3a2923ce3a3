#include "gofr/harness/decks.hpp"

#include <numbers>

#include "gofr/core/error.hpp"
#include "gofr/core/lists.hpp"

namespace gofr {
namespace {

/// Returns number `index` of the SplitMix64 sequence, as a fraction in [0, 1). The distributions of
/// <random> differ between standard libraries, and a counter lets frames be made in any order.
double random_fraction(std::uint64_t index) {
  std::uint64_t z = (index + 1) * 0x9e3779b97f4a7c15;
  z = (z ^ z >> 30U) * 0xbf58476d1ce4e5b9;
  z = (z ^ z >> 27U) * 0x94d049bb133111eb;
  return static_cast<double>((z ^ z >> 31U) >> 11U) * 0x1p-53;
}

/// Returns point `index` of a sequence that is uniform in a cube of side 1.
Vec3d random_point(std::uint64_t index) {
  return {random_fraction(3 * index), random_fraction(3 * index + 1),
          random_fraction(3 * index + 2)};
}

Vec3d lattice_site(std::size_t index, std::size_t per_side) {
  const auto fraction = [&](std::size_t k) {
    return static_cast<double>(k % per_side) / static_cast<double>(per_side);
  };
  return {fraction(index), fraction(index / per_side), fraction(index / per_side / per_side)};
}

/// Returns point `index` of a sequence that is uniform in a ball of radius 1.
Vec3d point_in_ball(std::uint64_t index) {
  // Points are drawn until one is inside, since libraries round sines and cube roots differently.
  for (;; index += std::uint64_t{1} << 48U) {
    const Vec3d point = 2.0 * random_point(index) - Vec3d{1, 1, 1};
    if (dot(point, point) < 1) return point;
  }
}

/// Returns the radius of a ball with 0.1 atoms per Å³, to a whole Å so that it is the same
/// everywhere.
double drop_radius(std::size_t atoms) {
  return std::round(std::cbrt(static_cast<double>(atoms) / (0.4 / 3 * std::numbers::pi)));
}

Cell cube(double side) {
  return Cell::orthorhombic(side, side, side);
}

}  // namespace

std::vector<std::size_t> Deck::group_sizes() const {
  return few > 0 ? std::vector{few, atoms - few} : std::vector(groups, atoms / groups);
}

std::vector<GroupPair> Deck::group_pairs() const {
  std::vector<GroupPair> pairs;
  for (std::int32_t a = 0; a < groups; ++a) {
    for (std::int32_t b = like_pairs ? a : a + 1; b < groups; ++b) pairs.push_back({a, b});
  }
  return pairs;
}

double Deck::atom_pairs() const {
  const auto n = static_cast<double>(atoms);
  double like = 0;
  for (const std::size_t size : group_sizes()) like += static_cast<double>(size * size);
  return (n * n - (like_pairs ? n : like)) / 2;
}

void Deck::fill(std::size_t frame, std::span<Vec3f> positions) const {
  const auto per_side =
      static_cast<std::size_t>(std::lround(std::cbrt(static_cast<double>(atoms))));
  const std::size_t drops = filling == Filling::drops ? 8 : 1;
  const double radius = drop_radius(atoms / drops);
  for (std::size_t i = 0; i < atoms; ++i) {
    Vec3d f = random_point(frame * atoms + i);
    if (filling == Filling::lower_half) f.z /= 2;
    if (filling == Filling::lattice) f = lattice_site(i, per_side);
    const bool in_drop = filling == Filling::drop || filling == Filling::drops ||
                         (filling == Filling::vapour && i % 100 != 0);
    if (in_drop) f = drops == 1 ? Vec3d{0.5, 0.5, 0.5} : random_point(frame * atoms + i % drops);
    const Matrix3& v = cell.vectors;
    Vec3d position = multiply_add(f.z, v.c, multiply_add(f.y, v.b, f.x * v.a));
    if (in_drop) position = multiply_add(radius, point_in_ball(frame * atoms + i), position);
    positions[i] = vec_cast<float>(position);
  }
}

std::span<const Deck> all_decks() {
  using enum Deck::Filling;
  static const std::vector<Deck> decks{
      {"bootcamp", 6'720, cube(60.912), 30.456, 2000, 1000},
      {"short", 100'000, cube(100), 12, 240, 100},
      {"large", 100'000, cube(100), 50, 2000, 4},
      {"skewed", 100'000, {{{100, 0, 0}, {0, 100, 0}, {50, 50, 70.711}}}, 35.35, 2000, 4},
      {"million", 1'000'000, cube(215), 107.5, 2000, 1},
      {"two-million", 2'000'000, cube(271), 135.5, 2000, 1, uniform, 2, false},
      {"short-1e6", 1'000'000, cube(215.443), 12, 240, 10},
      {"short-1e7", 10'000'000, cube(464.159), 12, 240, 1},
      {"slab", 100'000, Cell::orthorhombic(100, 100, 200), 12, 240, 100, lower_half},
      {"crystal", 110'592, cube(96), 12, 240, 100, lattice},
      {"mixture", 100'000, cube(100), 12, 240, 100, uniform, 8},
      {"drop-snug", 1'000'000, cube(280), 10, 200, 4, drop},
      {"drop", 1'000'000, cube(9999), 10, 200, 4, drop},
      {"drops", 1'000'000, cube(9999), 10, 200, 4, drops},
      {"vapour", 1'000'000, cube(9999), 10, 200, 4, vapour},
      {"solvent", 30'000, cube(96.5), 12, 240, 100},
      {"ions", 30'006, cube(96.5), 12, 240, 100, uniform, 2, false, 6},
  };
  return decks;
}

const Deck& find_deck(std::string_view name) {
  for (const Deck& deck : all_decks()) {
    if (deck.name == name) return deck;
  }
  throw UsageError("there is no deck '{}'; the decks are {}", name,
                   join_texts(all_decks(), ", ", &Deck::name));
}

}  // namespace gofr
