// The times between the frame of a centre and that of its neighbours, for van Hove's function.
#pragma once

#include "gofr/analysis/spec/option.hpp"
#include "gofr/input/trajectory/frames.hpp"

namespace gofr {

inline constexpr std::size_t max_lags = 10'000;

struct Lags {
  /// They are in ps, ascending and distinct.
  std::vector<double> times;

  /// Takes "0,1,2ns", or "0:10:2" with both ends included. Throws UsageError for anything else.
  static Lags from_value(const Value& value);

  /// Returns each time as text. Twelve digits hide the rounding of 3 × 0.1.
  [[nodiscard]] Texts labels() const;
  [[nodiscard]] std::string text() const;

  /// Returns each as a number of frames that are `frame_time` apart. Throws UsageError if one is no
  /// multiple of that, or if it is unknown.
  [[nodiscard]] std::vector<std::size_t> in_frames(std::optional<double> frame_time) const;

  /// Returns the time between the chosen frames. Throws Error, with the remedy, if they have no
  /// times, are unevenly spaced, or span less than the longest lag.
  [[nodiscard]] std::optional<double> frame_time_of(const Frames& frames) const;
};

}  // namespace gofr
