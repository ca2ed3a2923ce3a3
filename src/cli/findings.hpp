// The part of the summary that says what the curves show.
#pragma once

#include <string>

#include "gofr/analysis/results/result.hpp"

namespace gofr::cli {

/// Returns a few lines for each of a few RDFs, one line for each of more, or an overview of many.
std::string findings(const Result& result);

}  // namespace gofr::cli
