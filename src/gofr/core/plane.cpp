#include "gofr/core/plane.hpp"

#include <algorithm>
#include <utility>

#include "gofr/core/error.hpp"

namespace gofr {
namespace {

// A thing is thin if it is at most this share of its width.
constexpr double thin = 0.25;

constexpr std::array planes{Plane::xy, Plane::xz, Plane::yz};

template <class T>
T Vec3<T>::* normal_of(Plane plane) {
  return std::array{&Vec3<T>::x, &Vec3<T>::y, &Vec3<T>::z}[static_cast<std::size_t>(plane)];
}

/// The face's two vectors and whether each is periodic, and the cell's height over it.
struct Face {
  std::array<Vec3d, 2> sides{};
  std::array<bool, 2> periodic{};
  double height = 0;

  [[nodiscard]] double area() const { return length(cross(sides[0], sides[1])); }
  [[nodiscard]] double longest() const { return std::max(length(sides[0]), length(sides[1])); }
};

std::optional<Face> find_face(const Cell& cell, Plane plane) {
  // A right angle that was stored in float32.
  constexpr double tolerance = 1e-6;
  const auto normal = normal_of<double>(plane);
  const std::array vectors{cell.vectors.a, cell.vectors.b, cell.vectors.c};
  Face face;
  std::size_t found = 0;
  for (std::size_t k = 0; k < vectors.size(); ++k) {
    Vec3d side = vectors[k];
    if (found == 2 || std::abs(side.*normal) > tolerance * length(side)) {
      face.height = std::abs(side.*normal);
      continue;
    }
    side.*normal = 0;
    face.sides[found] = side;
    face.periodic[found++] = cell.periodic[k];
  }
  return found == 2 ? std::optional(face) : std::nullopt;
}

Face face_of(const Cell& cell, Plane plane) {
  if (const std::optional<Face> face = find_face(cell, plane)) return *face;
  const Vec3d angles = cell.angles();
  throw Error(
      compose("{} needs two cell vectors in that plane, and this cell (angles {:g}, {:g}, "
              "{:g}) has not",
              option("plane", plane_name(plane)), angles.x, angles.y, angles.z));
}

}  // namespace

double area(const Cell& cell, Plane plane) {
  return face_of(cell, plane).area();
}

Cell projected(const Cell& cell, Plane plane, double rmax) {
  const Face face = face_of(cell, plane);
  Vec3d normal{};
  normal.*normal_of<double>(plane) = std::max(4 * rmax / 3, 1e-3 * face.longest());
  return {{face.sides[0], face.sides[1], normal}, {face.periodic[0], face.periodic[1], false}};
}

void project(std::span<Vec3f> positions, Plane plane) {
  // A product, so that a coordinate that is not finite is still noticed.
  for (Vec3f& position : positions) position.*normal_of<float>(plane) *= 0;
}

std::optional<Plane> plane_of(const Cell& cell) {
  for (const Plane plane : planes) {
    const std::optional<Face> face = find_face(cell, plane);
    if (face && face->height <= thin * face->area() / face->longest()) return plane;
  }
  return std::nullopt;
}

std::optional<Plane> plane_of(const Cell& cell, const Bounds& bounds, std::int32_t points) {
  // Fewer could lie in a layer by chance, which a thin cell makes less likely.
  constexpr std::int32_t fewest_points = 16;
  for (const Plane plane : planes) {
    const std::optional<Face> face = find_face(cell, plane);
    if (!face) continue;
    Vec3d extent = vec_cast<double>(bounds.high - bounds.low);
    const double thickness = std::exchange(extent.*normal_of<double>(plane), 1);
    const bool spans =
        points >= fewest_points && extent.x * extent.y * extent.z >= face->area() / 2;
    if ((spans || plane_of(cell) == plane) &&
        thickness <= thin * std::min(face->height, face->longest()))
      return plane;
  }
  return std::nullopt;
}

}  // namespace gofr
