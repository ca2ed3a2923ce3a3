// What the command line tells a user of a result, on standard error.
#pragma once

#include "commands.hpp"

namespace gofr::cli {

/// Gives the warnings of the curves, and then the summary and the sketch if they are wanted.
void summarise(const Result& result, const OutputChoices& choices, const Console& console);

/// Returns a few lines for each of a few RDFs, one line for each of more, or an overview of many.
std::string findings(const Result& result);

/// Draws g(r) of the first RDF in text, in at most 80 columns.
std::string sketch(const Result& result);

}  // namespace gofr::cli
