// The species of a result's partials, and how each of them scatters.
#pragma once

#include "gofr/analysis/results/result.hpp"
#include "gofr/analysis/spec/scattering_tables.hpp"

namespace gofr {

/// Returns the RDF of each species with itself, in the first window. Throws Error unless the RDFs
/// are all the pairs of some species.
std::vector<std::size_t> like_partials(const Result& result);

/// The species that a partial's selection stands for: "O" of "(water) and element O".
std::string species_in(const std::string& selection);

struct Scatterer {
  std::string species;
  /// A nuclide, or a length in fm.
  std::string taken_as;
  FormFactor f;
};

/// One for each species of a result with weights. Throws Error, with the remedy, for one that the
/// tables lack, and for lengths that are in no unit that X-rays could have.
std::vector<Scatterer> scatterers_of(const Result& result, const Warn& warn = {});

/// Throws Error if X-rays would take an engine's unnamed unit for Å, though no matter has so many
/// atoms in a cubic Å.
void check_density(const Spec& spec, const std::string& length_unit, double density);

/// Changes options that only decide what is derived from the sums. Isotopes are added to those that
/// it has. Throws Error if the sums cannot give what is asked, or if `check` refuses a change.
void change_derived_options(Result& result,
                            const std::vector<std::pair<std::string, Value>>& changes,
                            void (*check)(const Spec&), const Warn& warn);

}  // namespace gofr
