// The words in which outputs say how a result was made.
#pragma once

#include "gofr/analysis/results/result.hpp"

namespace gofr {

/// Returns a text such as "10 frames, from 0 in steps of 2".
std::string describe_frames(const Result& result);

/// Returns the times of the chosen frames of all its runs, or nothing unless each has a time.
std::optional<TimeSpan> time_span(const Result& result);

/// Returns the method, and then the caption of each option that is in use, as in "exclude:
/// residue".
Texts describe_options(const Result& result);

/// Returns lines that state the inputs, frames, units, options and selections.
Texts describe_result(const Result& result);

}  // namespace gofr
