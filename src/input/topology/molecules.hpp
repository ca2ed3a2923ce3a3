// What a topology says about residues, molecules, bonds and masses, in the form that is needed.
#pragma once

#include <span>
#include <string>
#include <string_view>

#include "gofr/input/topology/topology.hpp"

namespace gofr {

enum class Unit : std::uint8_t { residue, molecule };

constexpr std::string_view unit_name(Unit unit) {
  return unit == Unit::residue ? "residue" : "molecule";
}

/// The residue or molecule of each atom. Throws Error, with the remedy, if it is not known.
const std::vector<std::int32_t>& unit_column(const Topology& topology, Unit unit);

/// Names an atom for a message, as in "the atom with index 4 ('CA' in 'CAC')".
std::string describe_atom(const Topology& topology, std::size_t atom);

/// Throws Error, with the remedy, if the atom's mass is not known.
double known_mass(const Topology& topology, std::size_t atom);

bool is_water(std::string_view residue_name);
bool is_amino_acid(std::string_view residue_name);
bool is_nucleotide(std::string_view residue_name);

/// Numbers filed under keys from 0, each key's in the order given.
class Buckets {
 public:
  struct Entry {
    std::int32_t key;
    std::int32_t value;
  };

  Buckets() = default;
  explicit Buckets(std::span<const Entry> entries);

  /// Files each place in `column` under the key that stands there.
  static Buckets of_places(std::span<const std::int32_t> column);

  /// Files these values under the next key.
  void add(std::span<const std::int32_t> values) {
    values_.insert(values_.end(), values.begin(), values.end());
    starts_.push_back(values_.size());
  }

  /// One more than the largest key.
  [[nodiscard]] std::int32_t keys() const { return static_cast<std::int32_t>(starts_.size()) - 1; }

  [[nodiscard]] std::span<const std::int32_t> operator[](std::int32_t key) const {
    if (key >= keys()) return {};
    return std::span(values_).subspan(starts_[key], starts_[key + 1] - starts_[key]);
  }

  [[nodiscard]] std::span<const std::size_t> starts() const { return starts_; }
  [[nodiscard]] std::span<const std::int32_t> values() const { return values_; }

 private:
  std::vector<std::size_t> starts_{0};
  std::vector<std::int32_t> values_;
};

/// The atoms that each atom is bonded to. Those of `outer_bonds` are among them only on request.
Buckets bonded_neighbours(const Topology& topology, bool with_outer = false);

/// Numbers the sets of atoms that these links connect, in the order of their first atoms.
std::vector<std::int32_t> connected_sets(std::size_t atoms, std::span<const AtomPair> links);

}  // namespace gofr
