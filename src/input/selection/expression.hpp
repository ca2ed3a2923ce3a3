// The grammar of selections: from text to a tree. docs/cli.md describes the language.
#pragma once

#include <algorithm>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "gofr/input/topology/molecules.hpp"

namespace gofr {

/// The most parentheses, `not`s and the like that may enclose one another.
inline constexpr int max_selection_depth = 100;

enum class Property : std::uint8_t {
  name,
  type,
  element,
  resname,
  chain,
  segid,
  resid,
  index,
  mass,
  x,
  y,
  z
};

/// The word that names it in a selection.
std::string_view keyword(Property property);

struct Pattern {
  std::string text;
  /// It was quoted, so it holds no wildcards.
  bool literal = false;
};

struct Interval {
  double low = 0;
  double high = 0;
  bool includes_low = true;
  bool includes_high = true;

  template <class T>
  [[nodiscard]] bool contains(T value) const {
    const auto from = static_cast<T>(low);
    const auto to = static_cast<T>(high);
    return (includes_low ? value >= from : value > from) &&
           (includes_high ? value <= to : value < to);
  }
};

/// The intervals must be in ascending order, and without overlap.
template <class T>
bool within(const std::vector<Interval>& intervals, T value) {
  const auto next = std::ranges::partition_point(
      intervals, [&](const Interval& i) { return static_cast<T>(i.high) < value; });
  return next != intervals.end() && next->contains(value);
}

struct Expression {
  enum class Kind : std::uint8_t {
    all,
    water,
    protein,
    backbone,
    nucleic,
    group,        ///< The groups that `patterns` name.
    text,         ///< `property` matches one of `patterns`.
    number,       ///< `property` lies in one of `intervals`.
    insertion,    ///< A residue's `insertion_key` does.
    within,       ///< `distance` of an atom of the one operand.
    around,       ///< The same, but not in the operand.
    same,         ///< In a `unit` that has an atom of the one operand.
    negation,     ///< Of the one operand.
    conjunction,  ///< Of any number of operands.
    disjunction,
  };

  Kind kind = Kind::all;
  Property property = Property::name;
  std::vector<Pattern> patterns;
  /// In ascending order, and without overlap.
  std::vector<Interval> intervals;
  std::vector<Expression> operands;
  double distance = 0;
  Unit unit = Unit::residue;
};

/// Puts residues in the order 5, 5A, 5B, 6.
constexpr double insertion_key(double number, char code) {
  return 256 * number + (code == ' ' ? 0 : static_cast<unsigned char>(code));
}

/// What is counted of the selected atoms: they themselves, the centre of those in each residue or
/// molecule, or the centre of them all.
enum class Centre : std::uint8_t { none, residue, molecule, whole };

constexpr Centre centre_of(Unit unit) {
  return unit == Unit::residue ? Centre::residue : Centre::molecule;
}

/// Returns nothing unless each residue or molecule has a centre.
constexpr std::optional<Unit> unit_of(Centre centre) {
  if (centre == Centre::none || centre == Centre::whole) return std::nullopt;
  return centre == Centre::residue ? Unit::residue : Unit::molecule;
}

/// Returns the word that asks for it, such as "res_com".
std::string_view keyword(Centre centre);

/// Returns what a selection's first word asks for.
Centre centre_in(std::string_view text);

/// Returns the atoms' expression, which follows any `com of`. Throws UsageError, with a line that
/// points at the place of the fault.
Expression parse_selection(std::string_view text);

/// `value` as it must be typed for a selection to match it and nothing else.
std::string spell_value(std::string_view value);

/// For a message: the first few of them spelled so, and how many more there are.
std::string spell_values(std::vector<std::string> values);

}  // namespace gofr
