#include "gofr/core/plane.hpp"

#include <algorithm>
#include <vector>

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

/// Returns 0 along the plane's normal, and 1 along the other two axes.
template <class T>
Vec3<T> flattening(Plane plane) {
  return {T(plane != Plane::yz), T(plane != Plane::xz), T(plane != Plane::xy)};
}

/// The face's two vectors and whether each is periodic, and the cell's height over it.
struct Face {
  std::array<Vec3d, 2> sides{};
  std::array<bool, 2> periodic{};
  double height = 0;
  /// Which of the cell's vectors leaves the plane.
  std::size_t third = 0;

  [[nodiscard]] double area() const { return length(cross(sides[0], sides[1])); }
  [[nodiscard]] double longest() const { return std::max(length(sides[0]), length(sides[1])); }
};

std::optional<Face> find_face(const Cell& cell, Plane plane) {
  // This allows for a right angle that was stored in float32.
  constexpr double tolerance = 1e-6;
  const Vec3d flat = flattening<double>(plane);
  const std::array vectors{cell.vectors.a, cell.vectors.b, cell.vectors.c};
  Face face;
  std::size_t found = 0;
  for (std::size_t k = 0; k < vectors.size(); ++k) {
    const Vec3d side = vectors[k];
    const double rise = std::abs(side.*normal_of<double>(plane));
    if (found == 2 || (rise > 0 && rise > tolerance * length(side))) {
      face.height = rise;
      face.third = k;
      continue;
    }
    face.sides[found] = {flat.x * side.x, flat.y * side.y, flat.z * side.z};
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

/// Returns the share of a cell's axis that the points fill. That is all but their widest gap, which
/// may wrap round.
double filled(std::span<const Vec3f> points, Vec3d reciprocal) {
  std::vector<double> places;
  for (const Vec3f point : points) {
    const double place = dot(reciprocal, vec_cast<double>(point));
    places.push_back(place - std::floor(place));
  }
  if (places.empty()) return 1;
  std::ranges::sort(places);
  double widest = places.front() + 1 - places.back();
  for (std::size_t k = 1; k < places.size(); ++k)
    widest = std::max(widest, places[k] - places[k - 1]);
  return 1 - widest;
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
  const Vec3f kept = flattening<float>(plane);
  // Multiplying by 0 keeps a coordinate that is not finite, so that it is still noticed.
  for (Vec3f& p : positions) p = {kept.x * p.x, kept.y * p.y, kept.z * p.z};
}

std::optional<Plane> plane_of(const Cell& cell) {
  for (const Plane plane : planes) {
    const std::optional<Face> face = find_face(cell, plane);
    if (face && face->height <= thin * face->area() / face->longest()) return plane;
  }
  return std::nullopt;
}

std::optional<Plane> plane_of(const Cell& cell, std::span<const Vec3f> points) {
  // Fewer could lie in a layer by chance, which a thin cell makes less likely.
  constexpr std::size_t fewest_points = 16;
  const Matrix3 rows = make_lattice({cell.vectors}).reciprocal;
  const std::array fills{filled(points, rows.a), filled(points, rows.b), filled(points, rows.c)};
  for (const Plane plane : planes) {
    const std::optional<Face> face = find_face(cell, plane);
    if (!face) continue;
    const double across = fills[face->third];
    const bool spans = points.size() >= fewest_points &&
                       std::ranges::count_if(fills, [](double fill) { return fill > 0.6; }) == 2;
    if ((spans || plane_of(cell) == plane) && across <= thin &&
        across * face->height <= thin * face->longest()) {
      return plane;
    }
  }
  return std::nullopt;
}

bool leans(const Cell& cell, Plane plane) {
  const Face face = face_of(cell, plane);
  const Vec3d third = std::array{cell.vectors.a, cell.vectors.b, cell.vectors.c}[face.third];
  return cell.periodic[face.third] && length(third) - face.height > 1e-9 * face.height;
}

}  // namespace gofr
