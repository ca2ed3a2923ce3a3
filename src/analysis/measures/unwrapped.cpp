#include "gofr/analysis/measures/unwrapped.hpp"

#include <algorithm>

#include "gofr/core/pair_bin.hpp"

namespace gofr {
namespace {

// Wrapped sites span fewer cells, even as whole molecules in the compact shape of a skewed cell.
constexpr double most_wrapped_cells = 2.5;

Vec3d magnitudes(Vec3d v) {
  return {std::abs(v.x), std::abs(v.y), std::abs(v.z)};
}

}  // namespace

bool needs_wrapping(const FrameShape& origin, const Cell& later) {
  if (origin.cell == later) return false;
  const auto& [a, b, c] = origin.lattice.vectors;
  const Vec3d of_cell = magnitudes(a) + magnitudes(b) + magnitudes(c);
  const Vec3d of_sites = vec_cast<double>(origin.high) - vec_cast<double>(origin.low);
  const auto& [u, v, w] = origin.lattice.reciprocal;
  return std::ranges::any_of(std::array{u, v, w}, [&](Vec3d across) {
    return dot(magnitudes(across), of_sites) >
           most_wrapped_cells * dot(magnitudes(across), of_cell);
  });
}

void wrap_centres(std::span<Vec3f> sites, std::size_t centres, const Lattice& lattice) {
  Vec3d sum{};
  for (const Vec3f site : sites) sum = sum + vec_cast<double>(site);
  // The sites have spread from the run's own cell, which usually has its corner or its middle at 0.
  const auto halves = [&](double cells) {
    return std::rint(2 * cells / static_cast<double>(sites.size())) / 2;
  };
  const Vec3d cells = lattice.reciprocal * sum;
  const auto& [a, b, c] = lattice.vectors;
  const Vec3d middle = halves(cells.x) * a + halves(cells.y) * b + halves(cells.z) * c;
  for (Vec3f& centre : sites.first(centres))
    centre = vec_cast<float>(middle + nearest_image(vec_cast<double>(centre) - middle, lattice));
}

}  // namespace gofr
