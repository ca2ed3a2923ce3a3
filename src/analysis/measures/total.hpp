// What a diffraction experiment sees: the partials, weighted by how their atoms scatter.
// docs/scattering.md gives the formulas.
#pragma once

#include "gofr/analysis/measures/reports.hpp"

namespace gofr {

/// Returns the total of a result with weights, over `windows` windows from `first` or to the last.
Report derive_total(const Result& result, std::size_t first = 0, std::size_t windows = SIZE_MAX);

/// Adds a partial's S(q) in Faber and Ziman's convention, given it in Ashcroft and Langreth's.
void add_faber_ziman(const Subject& subject, Estimate s, Report& report);

/// Returns "X-ray total" or "Neutron total".
std::string total_name(const Spec& spec);

/// Warns if the total is missing or has an impossible value, and returns whether it did.
bool warn_of_total(const Result& result, const Warn& warn);

}  // namespace gofr
