// A cheap test of which atoms lie in a small copy of the cell around a centre.
//
// An atom's three fractional coordinates are rounded to steps, which wrap round once or more in a
// cell. They share one integer, so that one subtraction serves all three. Above each lies a guard
// bit, which takes its borrow or its carry.
#pragma once

#include <span>

#include "gofr/core/vec3.hpp"

namespace gofr::backends::simd {

using Steps = std::int32_t;

inline constexpr std::int32_t steps_per_period = 512;
inline constexpr int bits_per_axis = 10;

/// Packs three numbers below `2 * steps_per_period` into one.
constexpr Steps pack(Vec3i steps) {
  return steps.x | steps.y << bits_per_axis | steps.z << 2 * bits_per_axis;
}

inline constexpr Steps guards = pack({1, 1, 1}) * steps_per_period;
inline constexpr Steps coordinates = guards - pack({1, 1, 1});

/// Coordinates must be less than this many steps from zero.
inline constexpr double most_steps = 0x1p22;

/// Writes each atom's steps, in float32 and with the guards set, and up to `max_lanes` more.
/// Returns the largest magnitude of any atom's x, y or z.
float find_steps(std::span<const Vec3f> atoms, const Vec3<Vec3f>& to_steps, Steps* out);

/// Lists the atoms that are at most `reach` steps from `centre` along each axis, as their indices
/// plus `first`, and returns how many. It reads and writes up to `max_lanes` more.
std::size_t list_near(std::span<const Steps> atoms, Steps centre, Vec3i reach, std::int32_t first,
                      std::int32_t* out);

}  // namespace gofr::backends::simd
