// Shortens the empty parts of an axis, so that a grid spends its slices where the atoms are.
//
//   brick      |------[ drop ]------------------[ drop ]------------|
//   squeezed   |-[ drop ]--[ drop ]-|
//
// Only the sort and the halo's search use squeezed coordinates. Squeezing keeps the order of any
// two points and never moves them apart, so a search with the same radius loses no neighbour.
#pragma once

#include "gofr/core/vec3.hpp"

namespace gofr::tiling {

/// The coordinates within `half` of `centre`, in quanta.
struct Extent {
  float centre;
  float half;
};

/// A part of an axis that keeps its length, in quanta.
struct DenseSpan {
  std::int32_t low;
  std::int32_t length;
};

/// Squeezes one axis. With no spans it changes nothing.
struct Squeeze {
  /// More drops than this share spans.
  static constexpr std::int32_t max_spans = 16;

  std::int32_t span_count = 0;
  /// All that is outside the spans is halved this many times.
  std::int32_t halvings = 0;
  /// These are the brick's side before and after the squeeze.
  float size = 0;
  float squeezed_size = 0;
  /// The spans do not overlap.
  // NOLINTNEXTLINE(*-avoid-c-arrays): nvcc cannot call std::array's members on the device.
  DenseSpan spans[max_spans] = {};

  [[nodiscard]] GOFR_HD bool acts() const { return span_count > 0; }

  /// Squeezes a coordinate in the brick. Integers make this exact.
  [[nodiscard]] GOFR_HD std::int32_t operator()(std::int32_t coordinate) const {
    std::int32_t kept = 0;
    for (std::int32_t w = 0; w < span_count; ++w) {
      kept += clamped(coordinate - spans[w].low, 0, spans[w].length);
    }
    return kept + ((coordinate - kept) >> halvings);
  }

  /// Squeezes an extent that may reach past the brick. Call it only if `acts()`.
  [[nodiscard]] GOFR_HD Extent operator()(Extent extent, bool periodic) const {
    const float low = anywhere(extent.centre - extent.half, periodic);
    const float high = anywhere(extent.centre + extent.half, periodic);
    return {0.5F * (low + high), 0.5F * (high - low)};
  }

 private:
  [[nodiscard]] GOFR_HD float anywhere(float coordinate, bool periodic) const {
    const float period = periodic ? std::floor(coordinate / size) : 0.0F;
    const auto inside = static_cast<std::int32_t>(clamped(coordinate - period * size, 0.0F, size));
    return period * squeezed_size + static_cast<float>((*this)(inside));
  }
};

}  // namespace gofr::tiling
