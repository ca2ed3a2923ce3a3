// Distances within a plane: positions and cells are projected, and backends count as ever.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string_view>

#include "gofr/core/cell.hpp"

namespace gofr {

/// A plane's number is that of the axis that it leaves out.
enum class Plane : std::uint8_t { yz, xz, xy };

constexpr std::string_view plane_name(Plane plane) {
  return std::array{"yz", "xz", "xy"}[static_cast<std::size_t>(plane)];
}

/// Returns the area of the cell's face in the plane. Throws Error unless two of its vectors lie
/// there.
double area(const Cell& cell, Plane plane);

/// Returns that face as a cell with an open third axis. Its thickness is chosen so that a sphere of
/// `rmax` takes the same share of it as a disc takes of the face. Estimates of the work then hold.
Cell projected(const Cell& cell, Plane plane, double rmax);

void project(std::span<Vec3f> positions, Plane plane);

/// Returns the plane in which a cell is much wider than it is thick, if there is one.
std::optional<Plane> plane_of(const Cell& cell);

/// Returns the plane of a sample of points, if they fill a thin layer of the cell.
std::optional<Plane> plane_of(const Cell& cell, std::span<const Vec3f> points);

/// Tells whether the cell's images above and below the plane are also shifted within it.
bool leans(const Cell& cell, Plane plane);

}  // namespace gofr
