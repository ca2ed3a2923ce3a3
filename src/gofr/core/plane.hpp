// Distances within a plane: positions and cells are projected, and backends count as ever.
#pragma once

#include <optional>
#include <span>
#include <string_view>

#include "gofr/core/batch.hpp"

namespace gofr {

/// Its number is that of the axis that it leaves out.
enum class Plane : std::uint8_t { yz, xz, xy };

constexpr std::string_view plane_name(Plane plane) {
  return std::array{"yz", "xz", "xy"}[static_cast<std::size_t>(plane)];
}

/// Of the cell's face in the plane. Throws Error unless two of its vectors lie there.
double area(const Cell& cell, Plane plane);

/// That face, with an open third axis. It is so thick that a sphere of `rmax` takes the share of it
/// that a disc takes of the face, so that estimates of the work hold.
Cell projected(const Cell& cell, Plane plane, double rmax);

void project(std::span<Vec3f> positions, Plane plane);

/// The plane in which a cell is much wider than it is thick, if there is one.
std::optional<Plane> plane_of(const Cell& cell);

/// The plane of so many points, if they fill a thin layer of the cell.
std::optional<Plane> plane_of(const Cell& cell, const Bounds& bounds, std::int32_t points);

}  // namespace gofr
