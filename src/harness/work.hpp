// Estimates how many of a frame's pairs are in range, so that calls of a backend can be kept short.
#pragma once

#include "gofr/core/batch.hpp"

namespace gofr {

/// Estimates the pairs in range from a sample, so the frame need not be uniform. The sample is
/// large enough to notice `noticeable` such pairs. It is empty if the frame has fewer pairs in all.
double pairs_in_range(const Batch& batch, std::size_t frame, double noticeable);

}  // namespace gofr
