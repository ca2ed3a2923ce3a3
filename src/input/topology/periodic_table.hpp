// Looks up the chemical elements by symbol, atomic number and mass.
#pragma once

#include <cstdint>
#include <limits>
#include <string_view>

namespace gofr {

struct Element {
  std::string_view symbol;
  /// In daltons.
  double mass;
  /// In Å. It is 0 for metals and noble gases, whose distances do not tell a bond from a contact.
  double covalent_radius = 0;
};

/// These stand for particles that are no atoms, and for those of which nothing is known.
inline constexpr Element virtual_site{"", 0};
inline constexpr Element unknown_element{"", std::numeric_limits<double>::quiet_NaN()};

/// Takes the symbol in any letter case, and D for deuterium. These return null if there is no such
/// element.
const Element* element_with_symbol(std::string_view symbol);
const Element* element_with_mass(double mass);

/// It is empty if no element has that atomic number.
std::string_view symbol_with_number(std::int64_t number);

/// Returns carbon with the mass of the whole group for CH1 to CH4, and null for other names.
const Element* united_carbon(std::string_view name);

/// Whether this is a symbol in its own letter case: "Ca", but not "CA".
bool is_exact_symbol(std::string_view word);

/// Whether an element is so short-lived that no simulation should be assumed to have it.
bool is_short_lived(const Element& element);

}  // namespace gofr
