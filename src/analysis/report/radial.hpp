// The quantities that every histogram of distances gives, whatever the distances are measured from.
#pragma once

#include "gofr/analysis/report/shell.hpp"
#include "gofr/analysis/report/subject.hpp"

namespace gofr {

struct EnergyUnit {
  std::string name;
  /// Boltzmann's constant in this unit, for each unit of temperature.
  double boltzmann;
  /// The unit of temperature, which is empty unless it is known to be the kelvin.
  std::string degree;
};

/// Returns kJ/mol, unless the lengths are reduced or of an unknown unit.
EnergyUnit energy_unit(std::string_view length_unit);

/// Returns the mean number of neighbours within each shell's upper edge.
Curve running_mean(std::span<const std::uint64_t> counts, std::uint64_t centres);

/// What a measure derives in its own way. Each curve starts at r = 0.
struct Radial {
  Estimate g;
  Curve density;
  /// The running Kirkwood–Buff integral, which is left empty if `lack` is given.
  Estimate kb;
  /// Why the neighbours are no bulk, if they are none.
  std::optional<std::string> lack;
  bool cell_corrected = false;
  /// Whether the integrals were asked for, so that the figure and the summary tell of them.
  bool tells_integrals = false;
  ShellRule shell;
};

/// Adds those, with n, the potential of mean force, the first shell and the findings. Whatever else
/// is missing must be in `report.missing` already, since the remarks list it.
void add_radial(const Subject& subject, Radial radial, Report& report);

/// Spells a coordination number for the summary. A partial of two species gets both directions.
std::string describe_coordination(const Subject& subject, double mean, double error);

/// Warns if the potential of mean force has no known unit.
void warn_of_energy_unit(const Result& result, const Warn& warn);

}  // namespace gofr
