// The rules by which reports become panels. The SVG writer and matplotlib only draw these panels.
#pragma once

#include "gofr/output/figure.hpp"

namespace gofr {

/// A legend shortens each label to this many characters.
inline constexpr std::size_t longest_legend_label = 32;

struct Panels {
  std::vector<Panel> panels;
  /// What a reader could not tell from the panels.
  Texts notes;
};

/// A report, under the name that it has in a legend or beside a heat map's row.
struct NamedReport {
  std::string name;
  Report report;
};

/// Returns the panels of the quantities with these names, or else of those that the options ask
/// for. Each RDF is a line, or a row of a heat map if there are many along an axis.
Panels panels_of(const Result& result, Texts names = {});

/// Draws one quantity as a line for each report. Throws UsageError if the reports lack it.
Panels line_panels(std::span<const NamedReport> all, const std::string& name);

/// Returns the names of all that can be drawn of one report.
Texts plot_names(const Report& report);

/// Throws UsageError, before anything is counted, for a name that the options will not give.
void check_plots(const Spec& spec, const Texts& names);

}  // namespace gofr
