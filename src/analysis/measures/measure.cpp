#include "gofr/analysis/measures/measure.hpp"

namespace gofr {

// Each is defined in the file of its name, and the pooled bulk with the surface.
extern const Measure& pairs_measure;
extern const Measure& surface_measure;
extern const Measure& pooled_bulk_measure;
extern const Measure& coordination_measure;
extern const Measure& angles_measure;
extern const Measure& van_hove_measure;

const Measures& all_measures() {
  static const Measures all{&pairs_measure,        &surface_measure, &pooled_bulk_measure,
                            &coordination_measure, &angles_measure,  &van_hove_measure};
  return all;
}

Measures measures_of(const Spec& spec) {
  Measures measures = all_measures();
  std::erase_if(measures, [&](const Measure* measure) { return !measure->applies(spec); });
  return measures;
}

void check_spec(const Spec& spec) {
  for (const Measure* measure : measures_of(spec)) measure->check(spec);
  spec.check();
}

void check_cell_for(const Spec& spec, const Cell& cell) {
  for (const Measure* measure : measures_of(spec)) measure->check_cell(spec, cell);
}

}  // namespace gofr
