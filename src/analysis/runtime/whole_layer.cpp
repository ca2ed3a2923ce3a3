#include "gofr/analysis/runtime/whole_layer.hpp"

#include <algorithm>

#include "gofr/core/error.hpp"

namespace gofr {
namespace {

// As a sine, which is 0.06°. Less comes from the rounding of a right angle.
constexpr double harmless_lean = 1e-3;

/// The cell vector that leaves the plane.
class ThirdVector {
 public:
  ThirdVector(const Cell& cell, Plane plane)
      : normal_(std::array{&Vec3d::x, &Vec3d::y, &Vec3d::z}[static_cast<std::size_t>(plane)]),
        vector_(std::ranges::max({cell.vectors.a, cell.vectors.b, cell.vectors.c}, {},
                                 [&](Vec3d v) { return std::abs(v.*normal_); })) {}

  /// Heights are in units of the vector's own.
  [[nodiscard]] GOFR_HD double height(Vec3f site) const {
    return vec_cast<double>(site).*normal_ / vector_.*normal_;
  }

  /// The sine of its angle with the plane's normal.
  [[nodiscard]] double lean() const {
    return std::sqrt(1 - std::pow(vector_.*normal_ / length(vector_), 2));
  }

  /// The image of a site that lies less than one height above `floor`.
  [[nodiscard]] GOFR_HD Vec3f above(double floor, Vec3f site) const {
    const double steps = -std::floor(height(site) - floor);
    return vec_cast<float>(multiply_add(steps, vector_, vec_cast<double>(site)));
  }

 private:
  double Vec3d::* normal_;
  Vec3d vector_;
};

/// The height at which to cut the sites, if they leave a sixteenth of the cell empty.
GOFR_FMA_CLONES std::optional<double> cut_height(std::span<const Vec3f> sites,
                                                 const ThirdVector& third) {
  constexpr std::size_t slices = 64;
  std::array<bool, slices> filled{};
  double lowest = INFINITY;
  double highest = -INFINITY;
  for (const Vec3f site : sites) {
    const double height = third.height(site);
    filled[static_cast<std::size_t>((height - std::floor(height)) * slices) % slices] = true;
    lowest = std::min(lowest, height);
    highest = std::max(highest, height);
  }
  std::size_t widest = 0;
  std::size_t end = 0;
  for (std::size_t k = 0, run = 0; k < 2 * slices; ++k) {
    run = filled[k % slices] ? 0 : run + 1;
    if (run > widest) end = k + 1;
    widest = std::max(widest, run);
  }
  if (sites.empty() || widest < slices / 16) return std::nullopt;
  const double gap = static_cast<double>(widest) / slices;
  // A bilayer's widest gap may be its inside, so the file's own cut stays if it is in a fair gap.
  if (const double own = 1 - (highest - lowest); own > gap / 4) return lowest - own / 2;
  return static_cast<double>(end) / slices - gap / 2;
}

GOFR_FMA_CLONES void move_above(double cut, ThirdVector third, std::span<Vec3f> sites) {
  for (Vec3f& site : sites) site = third.above(cut, site);
}

}  // namespace

bool make_layer_whole(std::span<Vec3f> sites, std::span<const std::size_t> sizes,
                      const FrameShape& shape, Plane plane) {
  const Cell& cell = shape.cell;
  if (sites.empty() || !leans(cell, plane)) return true;
  const ThirdVector third(cell, plane);
  // `cut_height` would keep the file's own cut, since no gap is four times as wide as this one.
  if (std::abs(third.height(shape.high) - third.height(shape.low)) < 0.75) return true;
  std::optional<double> cut = cut_height(sites, third);
  for (std::size_t g = 0, first = 0; !cut && g < sizes.size(); first += sizes[g++]) {
    cut = cut_height(sites.subspan(first, sizes[g]), third);
  }
  if (!cut && third.lean() > harmless_lean) {
    throw Error(
        compose("the cell's third vector leans, and the selected atoms fill its height, so their "
                "distances in the plane would depend on where the file wraps them; select one "
                "layer with {}, as in '0 <= {} < 10', or leave out {}",
                option("ref"), "xyz"[static_cast<std::size_t>(plane)], option("plane")));
  }
  if (!cut) return false;
  move_above(*cut, third, sites);
  return true;
}

}  // namespace gofr
