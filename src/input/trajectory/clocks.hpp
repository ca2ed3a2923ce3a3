// Reads the clocks of a trajectory's frames, and compares them.
#pragma once

#include <cmath>

#include "gofr/input/trajectory/trajectory.hpp"

namespace gofr {

/// A frame's time and step. Either is NaN if the file lacks it, or if it does not run there.
struct Tick {
  double time = NAN;
  double step = NAN;

  /// Engines reset the step more often than the time, so the time comes first.
  [[nodiscard]] double value() const { return std::isnan(time) ? step : time; }
  [[nodiscard]] bool runs() const { return !std::isnan(value()); }
};

/// Both parts are NaN for a frame that cannot be read.
Tick tick_of(const Trajectory& trajectory, std::size_t frame);

/// Allows for a file that rounds its times to float32.
bool is_same_time(double a, double b);

/// Compares by time, or else by step. Ticks that share neither are unordered.
std::partial_ordering compare_ticks(const Tick& a, const Tick& b);

/// Gives a tick for each frame. A clock that stands still through a file is no clock.
std::vector<Tick> read_ticks(const Trajectory& trajectory);

}  // namespace gofr
