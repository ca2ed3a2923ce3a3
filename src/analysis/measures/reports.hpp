// Turns a result's sums into reports, through the measures that it has.
#pragma once

#include "gofr/analysis/measures/measure.hpp"

namespace gofr {

Counting counting_of(const Spec& spec);

/// Returns a function that derives the report of any RDF of `result`, which must outlive it.
std::function<Report(std::size_t)> reports_of(const Result& result, Parts parts = {});

inline Report report_of(const Result& result, std::size_t rdf = 0, Parts parts = {}) {
  return reports_of(result, parts)(rdf);
}

/// Gives the warnings of each measure.
void warn_of_curves(const Result& result, const Warn& warn);

/// Returns the warnings that a result keeps, and then those of its curves.
std::vector<Message> all_warnings(const Result& result);

}  // namespace gofr
