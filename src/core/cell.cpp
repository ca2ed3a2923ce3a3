#include "gofr/core/cell.hpp"

#include <algorithm>
#include <limits>
#include <numbers>

#include "gofr/core/error.hpp"

namespace gofr {
namespace {

constexpr double degrees_per_radian = 180 / std::numbers::pi;

// This allows for four float32 roundings: a stored length, its conversion from nm, and two angles.
constexpr double rmax_tolerance = 0x1p-22;

// A cell counts as flat if its smallest width is less than this share of its longest side.
constexpr double min_aspect = 1e-6;

// These widths are far outside any unit system, and their cubes far inside float64's range.
constexpr double min_width = 1e-30;
constexpr double max_length = 1e30;

double cosine(double degrees) {
  return degrees == 90 ? 0 : std::cos(degrees / degrees_per_radian);
}

double angle_between(Vec3d u, Vec3d v) {
  return std::atan2(length(cross(u, v)), dot(u, v)) * degrees_per_radian;
}

Matrix3 face_normals(const Matrix3& m) {
  return {cross(m.b, m.c), cross(m.c, m.a), cross(m.a, m.b)};
}

}  // namespace

Cell Cell::orthorhombic(double a, double b, double c) {
  return {{{a, 0, 0}, {0, b, 0}, {0, 0, c}}};
}

Cell Cell::from_lengths_and_angles(Vec3d lengths, Vec3d degrees) {
  return from_lengths_and_cosines(lengths,
                                  {cosine(degrees.x), cosine(degrees.y), cosine(degrees.z)});
}

Cell Cell::from_lengths_and_cosines(Vec3d lengths, Vec3d cosines) {
  const auto [cos_alpha, cos_beta, cos_gamma] = cosines;
  // Angles that no cell can have give a flat one, which check() reports.
  const double sin_gamma = std::sqrt(std::max(0.0, 1 - cos_gamma * cos_gamma));
  const double cy = sin_gamma > 0 ? (cos_alpha - cos_beta * cos_gamma) / sin_gamma : 0;
  const double cz = std::sqrt(std::max(0.0, 1 - cos_beta * cos_beta - cy * cy));
  return {{{lengths.x, 0, 0},
           lengths.y * Vec3d{cos_gamma, sin_gamma, 0},
           lengths.z * Vec3d{cos_beta, cy, cz}}};
}

double Cell::volume() const {
  return std::abs(dot(vectors.a, cross(vectors.b, vectors.c)));
}

Vec3d Cell::lengths() const {
  return {length(vectors.a), length(vectors.b), length(vectors.c)};
}

Vec3d Cell::angles() const {
  return {angle_between(vectors.b, vectors.c), angle_between(vectors.a, vectors.c),
          angle_between(vectors.a, vectors.b)};
}

Vec3d Cell::widths() const {
  // Projecting on unit normals gives an orthorhombic cell's sides back to the last bit.
  const auto width = [](Vec3d side, Vec3d normal) {
    const double n = length(normal);
    return std::abs(dot(side, {normal.x / n, normal.y / n, normal.z / n}));
  };
  const Matrix3 normals = face_normals(vectors);
  return {width(vectors.a, normals.a), width(vectors.b, normals.b), width(vectors.c, normals.c)};
}

double Cell::largest_rmax() const {
  constexpr double unlimited = std::numeric_limits<double>::infinity();
  const Vec3d w = widths();
  return 0.5 * std::min({periodic[0] ? w.x : unlimited, periodic[1] ? w.y : unlimited,
                         periodic[2] ? w.z : unlimited});
}

bool Cell::allows(double rmax) const {
  return rmax <= largest_rmax() * (1 + rmax_tolerance);
}

void Cell::check() const {
  const Vec3d l = lengths();
  if (!(l.x + l.y + l.z < max_length)) {
    throw Error(
        fmt::format("the cell's sides ({:g}, {:g}, {:g}) are not usable numbers", l.x, l.y, l.z));
  }
  const Vec3d w = widths();
  const double least = std::max(min_width, min_aspect * std::max({l.x, l.y, l.z}));
  if (!(w.x > least && w.y > least && w.z > least)) {
    const Vec3d a = angles();
    throw Error(fmt::format(
        "the cell is flat (sides {:g}, {:g}, {:g}; angles {:g}, {:g}, {:g}), so it has no density",
        l.x, l.y, l.z, a.x, a.y, a.z));
  }
}

Lattice make_lattice(const Cell& cell) {
  const Matrix3 normals = face_normals(cell.vectors);
  const double inverse = 1 / dot(cell.vectors.a, normals.a);
  const auto row = [&](Vec3d normal, bool periodic) { return (periodic ? inverse : 0) * normal; };
  return {cell.vectors,
          {row(normals.a, cell.periodic[0]), row(normals.b, cell.periodic[1]),
           row(normals.c, cell.periodic[2])}};
}

}  // namespace gofr
