#include "gofr/input/topology/periodic_table.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include "gofr/input/bytes/fields.hpp"

namespace gofr {
namespace {

constexpr auto periodic_table = std::to_array<Element>({
#include "gofr/input/topology/periodic_table.inc"
});

constexpr Element deuterium{"H", 2.0141, periodic_table[0].covalent_radius};

/// Numbers the texts of one or two letters, in any letter case.
constexpr std::size_t letters = 27;
constexpr std::size_t key_of(std::string_view symbol) {
  const auto number = [](char c) -> std::size_t { return to_lower(c) - 'a' + 1; };
  return letters * number(symbol[0]) + (symbol.size() > 1 ? number(symbol[1]) : 0);
}

// Each atom of a large system is looked up, so a search would show in a job's time.
constexpr auto by_symbol = [] {
  std::array<const Element*, letters * letters> table{};
  for (const Element& element : periodic_table) table[key_of(element.symbol)] = &element;
  table[key_of("D")] = &deuterium;
  return table;
}();

constexpr Element carbon_with(int hydrogens) {
  const Element& carbon = periodic_table[5];
  return {carbon.symbol, carbon.mass + hydrogens * periodic_table[0].mass, carbon.covalent_radius};
}

}  // namespace

const Element* element_with_symbol(std::string_view symbol) {
  const bool may_be = !symbol.empty() && symbol.size() <= 2 && is_letter(symbol.front()) &&
                      is_letter(symbol.back());
  return may_be ? by_symbol[key_of(symbol)] : nullptr;
}

std::string_view symbol_with_number(std::int64_t number) {
  return number >= 1 && number <= std::ssize(periodic_table) ? periodic_table[number - 1].symbol
                                                             : "";
}

const Element* element_with_mass(double mass) {
  // The tolerance allows for force fields' rounding, but not for CH2 (14.027) to pass as nitrogen.
  const auto matches = [&](const Element& element) {
    return std::abs(element.mass - mass) <= std::max(0.012, 3e-4 * mass) &&
           !is_short_lived(element);
  };
  // A mass of exactly 1 belongs to reduced units.
  if (mass == 1) return nullptr;
  if (matches(deuterium)) return &deuterium;
  const auto* found = std::ranges::find_if(periodic_table, matches);
  return found == periodic_table.end() ? nullptr : found;
}

const Element* united_carbon(std::string_view name) {
  static constexpr std::array groups{carbon_with(1), carbon_with(2), carbon_with(3),
                                     carbon_with(4)};
  const bool is_group =
      name.size() == 3 && name.starts_with("CH") && name[2] >= '1' && name[2] <= '4';
  return is_group ? &groups[name[2] - '1'] : nullptr;
}

bool is_exact_symbol(std::string_view word) {
  const Element* element = element_with_symbol(word);
  return word == "D" || (element != nullptr && element->symbol == word);
}

bool is_short_lived(const Element& element) {
  const std::string_view symbol = element.symbol;
  return element.mass >= 209 && symbol != "Th" && symbol != "U" && symbol != "Pu";
}

}  // namespace gofr
