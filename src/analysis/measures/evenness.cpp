#include "gofr/analysis/measures/evenness.hpp"

#include <tbb/task_arena.h>

#include <complex>
#include <numbers>

#include "gofr/analysis/report/bulk.hpp"
#include "gofr/input/decoding/neighbour_search.hpp"
#include "gofr/input/neighbours/query.hpp"

namespace gofr {
namespace {

// The cell's longest waves have up to two periods along each axis. Half of them mirror the others.
constexpr std::size_t periods = 5;
constexpr std::size_t long_waves = periods * periods * periods / 2;
// So many points give a wave's amplitude to 1%.
constexpr std::size_t enough_points = 8192;
constexpr std::int32_t weight_steps = 32;

using Waves = std::array<std::complex<double>, long_waves>;

/// Returns the mean of each wave over the points, which is NaN if all lie near the surface. Their
/// weight rises smoothly over the outer half of the range, so that layers there average out.
Waves far_waves(std::span<const Vec3f> points, const NeighbourQuery& surface, const Cell& cell) {
  using std::numbers::pi;
  const Matrix3 rows = make_lattice({cell.vectors}).reciprocal;
  const std::vector<std::int32_t> steps = surface.nearest(points);
  Waves sums{};
  double weights = 0;
  for (std::size_t i = 0; i < points.size(); ++i) {
    if (2 * steps[i] <= weight_steps) continue;
    const double weight = std::pow(std::cos(pi * steps[i] / weight_steps), 2);
    const auto along = [&](Vec3d row) {
      const std::complex one = std::polar(1.0, 2 * pi * dot(row, vec_cast<double>(points[i])));
      return std::array{conj(one * one), conj(one), std::complex(1.0), one, one * one};
    };
    const std::array phases{along(rows.a), along(rows.b), along(rows.c)};
    for (std::size_t k = 0; k < long_waves; ++k) {
      sums[k] += weight * phases[0][k / periods / periods] * phases[1][k / periods % periods] *
                 phases[2][k % periods];
    }
    weights += weight;
  }
  for (std::complex<double>& sum : sums) sum /= weights;
  return sums;
}

/// Steps by the golden ratio, so that no order of the sites shows in the sample.
std::vector<Vec3f> sample_of(std::span<const Vec3f> sites) {
  if (sites.size() <= 2 * enough_points) return {sites.begin(), sites.end()};
  std::vector<Vec3f> sample(enough_points);
  for (std::uint32_t i = 0; i < enough_points; ++i)
    sample[i] = sites[static_cast<std::uint32_t>(i * 0x9e3779b9U) * sites.size() >> 32U];
  return sample;
}

}  // namespace

// A void shifts the longest waves by about its share of the room, and shifts only a few of them.
// So the median gives the noise, however the neighbours clump into molecules or clusters.
bool fill_room_unevenly(std::span<const Vec3f> centres, std::span<const Vec3f> neighbours,
                        const FrameShape& frame, double rmax, std::optional<Plane> plane) {
  std::vector<Vec3f> probes(enough_points);
  for (std::uint32_t i = 0; i < enough_points; ++i) probes[i] = probe(frame, 0, i);
  if (plane) project(probes, *plane);
  std::array<double, long_waves> shifts{};
  // No job's limit on threads is in force yet.
  tbb::task_arena(1).execute([&] {
    const NeighbourQuery surface(centres, frame.cell, Bins::with_count(rmax, weight_steps));
    std::ranges::transform(far_waves(sample_of(neighbours), surface, frame.cell),
                           far_waves(probes, surface, frame.cell), shifts.begin(),
                           [](auto found, auto even) { return std::abs(found - even); });
  });
  if (std::isnan(shifts[0])) return false;
  std::ranges::sort(shifts);
  const double noise = shifts[long_waves / 2] / std::sqrt(2 * std::numbers::ln2);
  return shifts.back() > most_unevenness + unevenness_significance * noise;
}

}  // namespace gofr
