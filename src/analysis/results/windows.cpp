#include "gofr/analysis/results/windows.hpp"

#include <cmath>

#include "gofr/analysis/results/compatibility.hpp"

namespace gofr {
namespace {

/// A source keeps only the times at the ends of its windows, and its frames lie evenly between.
std::optional<TimeSpan> times_of(const Source& source, const FrameRange& frames) {
  const std::size_t windows = source.window_times.size();
  if (windows == 0) return std::nullopt;
  const std::size_t place = (frames.first - source.frames.first) / source.frames.step;
  const std::size_t window = place * windows / source.frames.count;
  const FrameRange all = window_frames(source.frames, window, windows);
  const TimeSpan& span = source.window_times[window];
  if (all.count < 2) return span;
  const auto time = [&](std::size_t frame) {
    return std::lerp(
        span.first, span.last,
        static_cast<double>(frame - all.first) / static_cast<double>(all.last() - all.first));
  };
  return TimeSpan{time(frames.first), time(std::min(frames.last(), all.last()))};
}

/// Where a source lies on a line, which is a trajectory's frames or the time.
struct Stretch {
  std::size_t line;
  double first;
  double last;
  std::size_t source;

  auto operator<=>(const Stretch&) const = default;
};

/// Stretches that overlap are one slice. A run that goes on from another starts at that one's end.
std::vector<std::size_t> slices_of(std::vector<Stretch> stretches) {
  std::ranges::sort(stretches, std::less());
  std::vector<std::size_t> slices(stretches.size());
  Stretch open = stretches.front();
  std::size_t slice = 0;
  for (const Stretch& next : stretches) {
    if (next.line != open.line || (next.first >= open.last && next.first > open.first)) {
      slice = next.line == open.line ? slice + 1 : 0;
      open = next;
    }
    open.last = std::max(open.last, next.last);
    slices[next.source] = slice;
  }
  return slices;
}

}  // namespace

std::optional<Window> window_of(const Result& result, std::size_t window) {
  std::optional<Window> found;
  for (const Block& block : result.blocks_in(window)) {
    for (const auto& [source, frames] : block.done) {
      const std::optional<TimeSpan> times = times_of(result.sources[source], frames);
      if (!found) found = {frames.first, frames.last(), times};
      found->first_frame = std::min(found->first_frame, frames.first);
      found->last_frame = std::max(found->last_frame, frames.last());
      if (!times) found->times.reset();
      if (times && found->times) found->times->include(*times);
    }
  }
  return found;
}

// The time also orders the files of a run that was continued, but a clock may have been restarted.
std::vector<std::size_t> number_slices(const Result& result) {
  const std::vector<Source>& sources = result.sources;
  if (!result.spec.windows) return std::vector<std::size_t>(sources.size());
  std::vector<Stretch> frames;
  std::vector<Stretch> times;
  for (std::size_t s = 0; s < sources.size(); ++s) {
    const Source& own = sources[s];
    std::size_t same = 0;
    while (same < s && !is_same_trajectory(sources[same], own)) ++same;
    frames.push_back({same < s ? frames[same].line : s, static_cast<double>(own.frames.first),
                      static_cast<double>(own.frames.last()), s});
    if (own.times) times.push_back({0, own.times->first, own.times->last, s});
  }
  std::vector<std::size_t> by_frames = slices_of(frames);
  if (times.size() < sources.size()) return by_frames;
  std::vector<std::size_t> by_time = slices_of(times);
  return std::ranges::max(by_time) >= std::ranges::max(by_frames) ? by_time : by_frames;
}

std::size_t windows_of_each_run(const Result& result) {
  const std::size_t slices = std::ranges::max(number_slices(result)) + 1;
  return result.windows() % slices == 0 ? result.windows() / slices : result.windows();
}

void set_windows(Result& result, std::size_t windows) {
  if (!result.spec.windows) return;
  std::vector<RdfLabels> labels(result.rdfs_in_window());
  for (std::size_t i = 0; i < labels.size(); ++i) labels[i] = result.rdfs[i * result.windows()];
  result.spec.windows = windows;
  result.spec.check();
  result.rdfs = in_windows(labels, windows);
}

FrameRange window_frames(FrameRange chosen, std::size_t window, std::size_t windows) {
  const auto start = [&](std::size_t w) { return ceil_div(w * chosen.count, windows); };
  return {chosen[start(window)], chosen.step, start(window + 1) - start(window)};
}

}  // namespace gofr
