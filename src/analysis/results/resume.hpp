// Continues from a result that an earlier run saved.
#pragma once

#include "gofr/analysis/results/result.hpp"

namespace gofr {

/// Throws Error, naming the difference, unless `saved`, from the file `name`, is of the same job as
/// `fresh`. The species of partials are not compared. `saved` takes on an earlier stop, and today's
/// account of the same frames.
void prepare_to_resume(Result& saved, const std::string& name, const Result& fresh);

/// Throws Error if `saved` is of an earlier release, and has a species that `fresh` lacks though it
/// has those of all frames.
void check_species(const Result& saved, const std::string& name, const Result& fresh);

/// Returns the places of the frames that must be counted again, to see that an earlier release
/// chose the same atoms and cells. They fill the last blocks of `saved`. There are none for this
/// release.
std::vector<FrameRange> places_to_recount(const Result& saved);

/// Throws Error unless `recounted`, which has those frames, agrees with `saved`.
void check_recount(const Result& saved, const std::string& name, const Result& recounted);

/// The places among the chosen frames of those that are not done, as runs in steps of 1. Throws
/// Error if a frame is done twice.
std::vector<FrameRange> places_left(const Result& result);

/// Adds the sums of `more`, a run of the same job on other frames, block by block.
void add_run(Result& result, const Result& more);

}  // namespace gofr
