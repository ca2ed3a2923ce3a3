// The benchmark inputs, made in memory with the same bits on every platform.
#pragma once

#include <span>
#include <string_view>

#include "gofr/core/batch.hpp"

namespace gofr {

struct Deck {
  enum class Filling : std::uint8_t {
    uniform,
    lower_half,  ///< Uniform below half the cell's height, and empty above.
    lattice,     ///< Simple cubic; the atom count is a cube.
    drop,        ///< A ball of 0.1 atoms per Å³, in the middle of the cell.
    drops,       ///< Eight such balls, at random places.
    vapour,      ///< One such ball, but every hundredth atom is anywhere in the cell.
  };

  std::string_view name;
  std::size_t atoms;
  Cell cell;
  double rmax;
  std::int32_t bins;
  std::size_t frames;
  Filling filling = Filling::uniform;
  /// The atoms are split, in order, into this many equal groups.
  std::int32_t groups = 1;
  /// It is true if each group is also counted against itself.
  bool like_pairs = true;
  /// If not 0, the first of two groups has only this many atoms.
  std::size_t few = 0;

  [[nodiscard]] std::vector<std::size_t> group_sizes() const;

  [[nodiscard]] std::vector<GroupPair> group_pairs() const;

  /// Returns how many pairs of atoms those group pairs cover in a frame, in range or not.
  [[nodiscard]] double atom_pairs() const;

  /// Writes the `atoms` positions of any frame, within `frames` or past it.
  void fill(std::size_t frame, std::span<Vec3f> positions) const;
};

std::span<const Deck> all_decks();

/// Throws UsageError, listing the decks, if there is none of that name.
const Deck& find_deck(std::string_view name);

}  // namespace gofr
