// Equal, half-open distance bins from zero to r_max, as backends count them.
#pragma once

#include <algorithm>
#include <cstdint>

namespace gofr {

inline constexpr std::int32_t max_bins = 10'000'000;

/// A length this close to a multiple of a width is one: 0.3 / 0.1 is 2.9999999999999996.
inline constexpr double multiple_tolerance = 1e-12;

/// Throws UsageError, with `name` as its subject, unless `value` is positive and of a usable size.
void check_length(const char* name, double value);

struct Bins {
  double rmax;
  std::int32_t count;
  /// The scale is in bins per unit of length, and is a few ulps high. A distance that lies on an
  /// edge on paper then belongs to the bin above it, however the division rounded.
  double scale;
  /// The share of the first bin that lies below zero, so that an edge can fall on any r_min. A
  /// distance r is in bin ⌊r · scale + offset⌋.
  double offset = 0;

  /// Throws UsageError unless `rmax` is positive and `count` is from 1 to `max_bins`.
  static Bins with_count(double rmax, std::int64_t count);

  /// Makes `count` bins from `rmin` to `rmax`. Further bins of the same width come before them,
  /// down to zero. Throws UsageError as `with_count` does.
  static Bins with_range(double rmin, double rmax, std::int64_t count);

  [[nodiscard]] double width() const { return rmax / (count - offset); }
  [[nodiscard]] double edge(std::int32_t k) const {
    return k == count ? rmax : std::max(0.0, k - offset) * rmax / (count - offset);
  }
};

}  // namespace gofr
