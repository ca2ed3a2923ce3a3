// Finds the range that covers a cluster, which no index can tell.
#pragma once

#include <atomic>

#include "gofr/input/trajectory/frames.hpp"

namespace gofr {

/// Reads the frames on at most `threads` threads, or on all for 0, and returns a distance that all
/// pairs of atoms lie within. A damaged frame is left to the count. Throws Stopped on `stop`.
double cluster_range(const Frames& frames, int threads, const std::atomic<bool>& stop);

}  // namespace gofr
