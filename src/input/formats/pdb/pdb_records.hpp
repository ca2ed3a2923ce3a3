// The single records of a PDB file. They have fixed columns, and each is named by its first six.
#pragma once

#include <optional>
#include <string_view>
#include <unordered_map>

#include "gofr/input/bytes/fields.hpp"
#include "gofr/input/trajectory/caveat.hpp"

namespace gofr::pdb {

enum class Record : std::uint8_t { atom, cell, model, end, chain_end, bonds, text, other };

Record record_of(std::string_view line);

/// Nothing for what writers store when they have no cell. Throws Error.
std::optional<Cell> read_cell(std::string_view line);

/// What a CRYST1 record has for its space group, perhaps with the number Z after it.
std::string_view space_group(std::string_view line);

/// Nothing if `group` is P 1, or names no space group.
std::optional<Caveat> symmetry_caveat(std::string_view group);

/// An ATOM or HETATM record. A number that is too wide for its columns may have pushed the rest of
/// the line to the right. It refers to the line.
class Atom {
 public:
  explicit Atom(std::string_view line);

  /// Throws Error.
  [[nodiscard]] Vec3d position() const;

  /// Whether the position stands where a PDB has it. Other formats have lines that start with
  /// "atom" too, from which those columns would cut pieces of numbers. Throws as `position` does.
  [[nodiscard]] bool keeps_to_columns() const;

  [[nodiscard]] std::string_view serial() const;
  [[nodiscard]] std::string_view name() const { return label(12, 4); }
  [[nodiscard]] std::string_view alternate() const { return label(16, 1); }
  [[nodiscard]] std::string_view residue_name() const { return label(17, 4); }
  [[nodiscard]] std::string_view chain() const { return label(21, 1); }
  /// With any insertion code.
  [[nodiscard]] std::string_view residue_number() const { return label(22, 5 + residue_excess_); }
  [[nodiscard]] char insertion_code() const;
  [[nodiscard]] std::string_view segment() const { return column(line_, bounds_[3] + 18, 4); }
  [[nodiscard]] std::string_view element() const { return column(line_, bounds_[3] + 22, 2); }

 private:
  [[nodiscard]] std::string_view label(std::size_t first, std::size_t width) const {
    return column(line_, first + serial_excess_, width);
  }
  bool find_coordinates();

  std::string_view line_;
  std::size_t serial_excess_ = 0;
  std::size_t residue_excess_ = 0;
  /// Where x, y and z start, and where z ends.
  std::array<std::size_t, 4> bounds_{30, 38, 46, 54};
};

/// Tells the first of an atom's alternate locations from the later ones. It is given the atoms of
/// one frame in order.
class Locations {
 public:
  /// Whether this record is another location of an atom or a residue that has come before.
  bool is_later(const Atom& atom) { return !atom.alternate().empty() && has_come(atom); }

 private:
  bool has_come(const Atom& atom);

  /// The mark of the first location of each atom and of each residue that have several.
  std::unordered_map<std::string, char> marks_;
  std::unordered_map<std::string, std::string> residue_names_;
};

}  // namespace gofr::pdb
