// A result's labels, columns and values, by the names that the result file gives them.
#pragma once

#include "gofr/analysis/report/estimate.hpp"

namespace gofr::api {

/// Each throws UsageError if there is no such RDF, or for a name that it lacks.
std::string label_named(const Result& result, std::size_t rdf, const std::string& name);
Curve column_named(const Result& result, std::size_t rdf, const std::string& name);

/// Returns NaN for a value that the options allow, but that these frames do not give.
double value_named(const Result& result, std::size_t rdf, const std::string& name);

}  // namespace gofr::api
