#include "gofr/tiling/brick.hpp"

#include <algorithm>

namespace gofr::tiling {
namespace {

// A candidate lies at most one and a half bricks and a reach from its tile's centre, so a brick
// plus a reach of this many quanta keeps every displacement within 32 signed bits.
constexpr double most_quanta = 0x1p30;

// Rounding costs half a quantum for each of the two atoms, and for each period in the shift. A
// shift has at most 3, 2 and 1 periods along a, b and c, which gives |(4, 2.5, 1.5)|.
constexpr double rounding_quanta = 5;

// This covers some sixty float64 roundings, here and in `nearest_image`. It is relative to the
// largest intermediate value.
constexpr double float64_error = 0x1p-47;

Vec3d normalised(Vec3d v) {
  return (1 / length(v)) * v;
}

Matrix3 periodic_first(const Cell& cell) {
  const std::array vectors{cell.vectors.a, cell.vectors.b, cell.vectors.c};
  std::array<Vec3d, 3> ordered{};
  std::size_t next = 0;
  for (const bool wanted : {true, false}) {
    for (std::size_t axis = 0; axis < 3; ++axis) {
      if (cell.periodic[axis] == wanted) ordered[next++] = vectors[axis];
    }
  }
  return {ordered[0], ordered[1], ordered[2]};
}

/// Returns orthonormal axes in which `vectors` are lower triangular, with a positive diagonal.
Matrix3 aligned_axes(const Matrix3& vectors) {
  const Vec3d x = normalised(vectors.a);
  const Vec3d y = normalised(multiply_add(-dot(vectors.b, x), x, vectors.b));
  const Vec3d z = cross(x, y);
  return {x, y, dot(z, vectors.c) < 0 ? -1.0 * z : z};
}

/// Returns the periodic vectors in the aligned axes, with the smallest skew that gives the same
/// lattice.
Matrix3 reduced_periods(const Matrix3& vectors, const Matrix3& axes, int periodic_axes) {
  Matrix3 p{};
  if (periodic_axes > 0) p.a = {dot(axes.a, vectors.a), 0, 0};
  if (periodic_axes > 1) {
    p.b = {dot(axes.a, vectors.b), dot(axes.b, vectors.b), 0};
    p.b = multiply_add(-std::rint(p.b.x / p.a.x), p.a, p.b);
  }
  if (periodic_axes > 2) {
    p.c = axes * vectors.c;
    p.c = multiply_add(-std::rint(p.c.y / p.b.y), p.b, p.c);
    p.c = multiply_add(-std::rint(p.c.x / p.a.x), p.a, p.c);
  }
  return p;
}

Vec3d absolute(Vec3d v) {
  return {std::abs(v.x), std::abs(v.y), std::abs(v.z)};
}

/// Returns the extent of the frame's bounding box along each row of `axes`.
Vec3d projected_size(const Matrix3& axes, const FrameShape& frame) {
  return Matrix3{absolute(axes.a), absolute(axes.b), absolute(axes.c)} *
         (vec_cast<double>(frame.high) - vec_cast<double>(frame.low));
}

Matrix3 scaled(double factor, const Matrix3& m) {
  return {factor * m.a, factor * m.b, factor * m.c};
}

Vec3i rounded(Vec3d v) {
  return vec_cast<std::int32_t>(Vec3d{std::rint(v.x), std::rint(v.y), std::rint(v.z)});
}

double largest(Vec3d v) {
  return std::max({v.x, v.y, v.z});
}

/// Bounds the float64 rounding of a displacement, in the file's units.
double float64_slack(const FrameShape& frame) {
  const Vec3d widths = frame.cell.widths();
  const double longest = largest(frame.cell.lengths());
  const double farthest =
      largest(upper_corner(absolute(vec_cast<double>(frame.low)), vec_cast<double>(frame.high)));
  // Wrapping takes distance / width steps, each as long as a side.
  return float64_error * (farthest + longest) * longest / std::min({widths.x, widths.y, widths.z});
}

}  // namespace

Brick make_brick(const FrameShape& frame, const Bins& bins) {
  const auto periodic_axes = static_cast<int>(std::ranges::count(frame.cell.periodic, true));
  const Matrix3 vectors = periodic_first(frame.cell);
  const Matrix3 axes = aligned_axes(vectors);
  const Matrix3 periods = reduced_periods(vectors, axes, periodic_axes);
  const auto by_axis = [&](Vec3d periodic, Vec3d open) {
    return Vec3d{periodic_axes > 0 ? periodic.x : open.x, periodic_axes > 1 ? periodic.y : open.y,
                 periodic_axes > 2 ? periodic.z : open.z};
  };

  const Vec3d spread = projected_size(axes, frame);
  const Vec3d middle = axes * (0.5 * (vec_cast<double>(frame.low) + vec_cast<double>(frame.high)));
  const Vec3d size = by_axis({periods.a.x, periods.b.y, periods.c.z}, spread);

  const double reach = (bins.count + 0.5 - bins.offset) / bins.scale;
  const double quantum = std::exp2(std::ceil(std::log2((largest(size) / reach + 1) / most_quanta)));
  const double per_length = 1 / (quantum * reach);
  const double half_width = frame.cell.largest_rmax();

  Brick brick{};
  brick.rotation = scaled(per_length, axes);
  brick.origin = per_length * by_axis({}, middle - 0.5 * spread);
  brick.periods = scaled(per_length, periods);
  brick.size = vec_cast<float>(upper_corner(per_length * size, {1, 1, 1}));
  const Vec3d sides = by_axis(per_length * size, {1, 1, 1});
  brick.inverse_periods = by_axis({1 / sides.x, 1 / sides.y, 1 / sides.z}, {});
  brick.step_a = rounded(brick.periods.a);
  brick.step_b = rounded(brick.periods.b);
  brick.step_c = rounded(brick.periods.c);
  brick.periodic_axes = periodic_axes;
  brick.quantum = static_cast<float>(quantum);
  brick.slack = static_cast<float>(rounding_quanta * quantum + float64_slack(frame) / reach);
  brick.overshoot = static_cast<float>(std::max(0.0, bins.rmax - half_width) / reach);
  brick.half_period = static_cast<float>(half_width / reach);
  return brick;
}

Vec3d occupied_size(const Brick& brick, const FrameShape& frame) {
  const Vec3d spread = upper_corner(projected_size(brick.rotation, frame), {1, 1, 1});
  return lower_corner(spread, vec_cast<double>(brick.size));
}

}  // namespace gofr::tiling
