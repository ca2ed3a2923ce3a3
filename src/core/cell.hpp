// The simulation cell of one frame: three vectors, each periodic or open.
#pragma once

#include <array>

#include "gofr/core/vec3.hpp"

namespace gofr {

using Periodicity = std::array<bool, 3>;
inline constexpr Periodicity fully_periodic{true, true, true};

/// A cell as a file or a caller states it, in the frame of the positions. It may be degenerate.
struct Cell {
  Matrix3 vectors{};
  Periodicity periodic = fully_periodic;

  static Cell orthorhombic(double a, double b, double c);

  /// Puts a along x and b in the xy plane. Angles are α, β, γ in degrees.
  static Cell from_lengths_and_angles(Vec3d lengths, Vec3d degrees);
  static Cell from_lengths_and_cosines(Vec3d lengths, Vec3d cosines);

  [[nodiscard]] double volume() const;
  [[nodiscard]] Vec3d lengths() const;
  [[nodiscard]] Vec3d angles() const;

  /// Returns the distances between opposite faces.
  [[nodiscard]] Vec3d widths() const;

  /// Returns the range of the minimum-image convention, which is half the smallest width over the
  /// periodic axes. It is infinite if all axes are open.
  [[nodiscard]] double largest_rmax() const;

  /// Tells whether `rmax` is at most `largest_rmax()`. It allows for a cell that was stored in
  /// float32.
  [[nodiscard]] bool allows(double rmax) const;

  /// Throws Error if the cell is flat or not finite.
  void check() const;

  bool operator==(const Cell&) const = default;
};

/// A lattice is a cell in the form that finds minimum images, for host and device code.
struct Lattice {
  Matrix3 vectors;
  /// This matrix turns a displacement into fractional coordinates. The row of an open axis is zero.
  Matrix3 reciprocal;
};

/// The cell must have passed `check()`.
Lattice make_lattice(const Cell& cell);

}  // namespace gofr
