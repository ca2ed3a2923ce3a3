// The pairs of an ideal gas that is confined along two or three axes, in one frame.
#pragma once

#include <numbers>

#include "gofr/analysis/gas/shells.hpp"
#include "gofr/analysis/gas/step_density.hpp"

namespace gofr {

/// A box is averaged over the square of this many directions in each octant, to about 0.05%.
inline constexpr int angle_steps = 16;

/// Unit vectors at one polar angle, and the share of an octant's solid angle that each has.
struct DirectionRow {
  std::array<double, angle_steps> x, y;
  double z;
  double share;
};

/// Returns the rows of all eight octants, one octant after the other.
std::span<const DirectionRow> all_directions();

/// For each of a cell's axes, the stretches of a group's gas. An even axis has none.
using GasBox = std::array<StepDensity::Stretches, 3>;

/// The memory that a team needs for a box.
struct BoxRoom {
  static constexpr int most_pieces = 256;

  std::array<StepDensity, 3> steps;
  std::array<double, 3> widths;
  std::array<double, most_pieces + 1> density, below;
};

/// Returns the probability density of a step of length r, as a mean over directions.
///
/// The steps along the three axes are independent, so their densities multiply. The directions are
/// squeezed where a box is thinner than r, or few of them would run along it.
GOFR_HD double density_at(double r, const std::array<StepDensity, 3>& steps, const CellAxes& axes,
                          const DirectionRow* directions, int octants) {
  constexpr double places = StepDensity::places;
  const auto squeeze = [&](int k) { return smaller(1.0, steps[k].reach / r); };
  const Matrix3 sides{squeeze(0) * axes[0].edge, squeeze(1) * axes[1].edge,
                      squeeze(2) * axes[2].edge};
  const auto scale = [&](int k) { return places * r * squeeze(k) / steps[k].reach; };
  const Vec3d scales{scale(0), scale(1), scale(2)};
  // The directions go a row at a time, so that the roots and quotients can be vectorised.
  std::array<double, angle_steps> sums{};
  for (int polar = 0; polar < octants * angle_steps; ++polar) {
    const DirectionRow& row = directions[polar];
    std::array<std::array<double, angle_steps>, 3> at{};
    std::array<double, angle_steps> weight{};
    for (int n = 0; n < angle_steps; ++n) {
      const double stretch = 1 / length(row.x[n] * sides.a + row.y[n] * sides.b + row.z * sides.c);
      const Vec3d step =
          stretch * Vec3d{scales.x * row.x[n], scales.y * row.y[n], scales.z * row.z};
      const double longest =
          larger(std::fabs(step.x), larger(std::fabs(step.y), std::fabs(step.z)));
      const double in_tables = longest <= places ? 1 : 0;
      weight[n] = in_tables * row.share * stretch * stretch * stretch;
      at[0][n] = in_tables * step.x;
      at[1][n] = in_tables * step.y;
      at[2][n] = in_tables * step.z;
    }
    for (int n = 0; n < angle_steps; ++n)
      sums[n] += weight[n] * steps[0].at(at[0][n]) * steps[1].at(at[1][n]) * steps[2].at(at[2][n]);
  }
  double sum = 0;
  for (const double term : sums) sum += term;
  return sum / octants * squeeze(0) * squeeze(1) * squeeze(2);
}

/// Adds the chance for each shell that it holds a pair of one site from each box.
template <class Team>
GOFR_HD void add_box_gas(const Team& team, const GasBox& a, const GasBox& b, const CellAxes& axes,
                         const DirectionRow* directions, BoxRoom& room, const ShellSums& to) {
  const double rmax = to.edges[to.sums.size()];
  // With right angles, one octant stands for all once each table is made symmetric.
  bool is_upright = true;
  for (const CellAxis& axis : axes) is_upright = is_upright && length(axis.edge) < 1 + 1e-12;
  team.each(3, [&](int k) {
    room.steps[k].find(a[k], b[k], axes[k], rmax);
    if (is_upright) room.steps[k].make_symmetric();
    room.widths[k] = room.steps[k].width();
  });
  double reach = 0;
  for (int k = 0; k < 3; ++k) reach += room.steps[k].reach * length(axes[k].edge);
  reach = smaller(reach, rmax);
  const double thinnest = smaller(room.widths[0], smaller(room.widths[1], room.widths[2]));
  const auto pieces =
      static_cast<int>(clamped<double>(32 * reach / thinnest, 8, BoxRoom::most_pieces));
  const double piece = reach / pieces;
  double* density = room.density.data();
  team.each(pieces + 1, [&](int j) {
    density[j] = density_at(larger<double>(j, 1e-9) * piece, room.steps, axes, directions,
                            is_upright ? 1 : 8);
  });
  const auto integral = [=, per_length = 1 / piece](int j, double t) {
    const double r = j * piece;
    const double rise = (density[j + 1] - density[j]) * per_length * t;
    return std::numbers::pi / 3 * t *
           (density[j] * (12 * r * (r + t) + 4 * t * t) + rise * (r * (6 * r + 8 * t) + 3 * t * t));
  };
  add_to_shells(team, piece, pieces, integral, room.below.data(), to);
}

/// Does that on this thread.
void add_box_gas(const GasBox& a, const GasBox& b, const CellAxes& axes, const ShellSums& to);

}  // namespace gofr
