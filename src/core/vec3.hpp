// A three-component vector for host and device code.
#pragma once

#include <cmath>
#include <cstdint>

#include "gofr/core/portable.hpp"

namespace gofr {

template <class T>
struct Vec3 {
  T x, y, z;

  GOFR_HD constexpr bool operator==(const Vec3& v) const {
    return x == v.x && y == v.y && z == v.z;
  }
};

using Vec3f = Vec3<float>;
using Vec3d = Vec3<double>;
using Vec3i = Vec3<std::int32_t>;

template <class To, class From>
GOFR_HD constexpr Vec3<To> vec_cast(Vec3<From> v) {
  return {static_cast<To>(v.x), static_cast<To>(v.y), static_cast<To>(v.z)};
}

template <class T>
GOFR_HD constexpr Vec3<T> operator+(Vec3<T> a, Vec3<T> b) {
  return {a.x + b.x, a.y + b.y, a.z + b.z};
}

template <class T>
GOFR_HD constexpr Vec3<T> operator-(Vec3<T> a, Vec3<T> b) {
  return {a.x - b.x, a.y - b.y, a.z - b.z};
}

template <class T>
GOFR_HD constexpr Vec3<T> operator*(T s, Vec3<T> v) {
  return {s * v.x, s * v.y, s * v.z};
}

template <class T>
GOFR_HD constexpr Vec3<T> cross(Vec3<T> a, Vec3<T> b) {
  return {a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

template <class T>
GOFR_HD constexpr Vec3<T> lower_corner(Vec3<T> a, Vec3<T> b) {
  return {smaller(a.x, b.x), smaller(a.y, b.y), smaller(a.z, b.z)};
}

template <class T>
GOFR_HD constexpr Vec3<T> upper_corner(Vec3<T> a, Vec3<T> b) {
  return {larger(a.x, b.x), larger(a.y, b.y), larger(a.z, b.z)};
}

// The multiply-adds below are spelled out, so no compiler has a choice of how to round them.

GOFR_HD double dot(Vec3d a, Vec3d b) {
  return std::fma(a.z, b.z, std::fma(a.y, b.y, a.x * b.x));
}

/// Returns s · v + w.
GOFR_HD Vec3d multiply_add(double s, Vec3d v, Vec3d w) {
  return {std::fma(s, v.x, w.x), std::fma(s, v.y, w.y), std::fma(s, v.z, w.z)};
}

GOFR_HD double length(Vec3d v) {
  return std::sqrt(dot(v, v));
}

/// A 3×3 matrix, by rows.
struct Matrix3 {
  Vec3d a, b, c;

  GOFR_HD constexpr bool operator==(const Matrix3& m) const {
    return a == m.a && b == m.b && c == m.c;
  }
};

GOFR_HD Vec3d operator*(const Matrix3& m, Vec3d v) {
  return {dot(m.a, v), dot(m.b, v), dot(m.c, v)};
}

}  // namespace gofr
