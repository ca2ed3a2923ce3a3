// What an atom's name says of its element, in the light of the residue that it is in.
#pragma once

#include <span>
#include <string>

#include "gofr/input/topology/periodic_table.hpp"
#include "gofr/input/topology/topology.hpp"

namespace gofr {

/// The first run of letters, in lower case: "1HG2" gives "hg", and "Na+" gives "na".
std::string name_stem(std::string_view name);

struct NameReading {
  /// It is `unknown_element` if the name leaves doubt.
  const Element* element = &unknown_element;
  /// A name such as PB may be a symbol, or start with that of a non-metal. Then these are the two,
  /// and the atom's bonds can decide.
  const Element* whole = nullptr;
  const Element* initial = nullptr;

  bool operator==(const NameReading&) const = default;
};

/// Reads the label of each atom, which is its name or else its type.
std::vector<NameReading> read_names(const Topology& t, std::span<const std::string> labels);

bool is_martini_water(std::string_view residue);

}  // namespace gofr
