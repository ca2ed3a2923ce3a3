// The axis of time: where a result's windows lie, and the rule by which those of runs merge.
#pragma once

#include "gofr/analysis/results/result.hpp"

namespace gofr {

struct Window {
  /// The lowest and the highest number of its frames.
  std::size_t first_frame = 0;
  std::size_t last_frame = 0;
  std::optional<TimeSpan> times;
};

/// Nothing if none of its frames is done.
std::optional<Window> window_of(const Result& result, std::size_t window);

/// The frames that a window of a run has, of those that were chosen.
FrameRange window_frames(FrameRange chosen, std::size_t window, std::size_t windows);

/// Returns, for each source, how many slices of the simulation lie before its own. The windows of
/// slices follow each other. Those of replicas, and of runs that take turns at the frames, are
/// added. Without windows, all sources are slice 0.
std::vector<std::size_t> number_slices(const Result& result);

/// Returns the number of windows that each of the result's runs was asked for.
std::size_t windows_of_each_run(const Result& result);

/// Changes the number of windows in the spec and the labels, if it has any, but not the blocks.
void set_windows(Result& result, std::size_t windows);

}  // namespace gofr
