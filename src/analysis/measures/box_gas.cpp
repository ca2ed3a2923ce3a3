#include "gofr/analysis/measures/box_gas.hpp"

#include <bit>
#include <cmath>
#include <numbers>

namespace gofr {
namespace {

// The distances along one axis of a box are tabulated in so many steps to either side.
constexpr int table_steps = 128;
// A box is averaged over the square of this many directions in each octant, to about 0.05%.
constexpr int angle_steps = 16;

/// A group's places along an axis in ascending order, as if each slice's were spread evenly through
/// it. On a periodic axis they start after the widest gap.
class SortedPlaces {
 public:
  SortedPlaces(const SliceProfile& profile, const CellAxis& axis)
      : profile_(profile), axis_(axis), below_(profile.sites.size() + 1) {
    std::partial_sum(profile.sites.begin(), profile.sites.end(), below_.begin() + 1);
    const Slices& slices = profile.slices;
    std::int64_t widest = axis.period - (slices.back() - slices.front());
    for (std::size_t k = 1; axis.period > 0 && k < slices.size(); ++k) {
      if (slices[k] - slices[k - 1] > widest) skipped_ = below_[k];
      widest = std::max(widest, slices[k] - slices[k - 1]);
    }
  }

  [[nodiscard]] std::size_t size() const { return static_cast<std::size_t>(below_.back()); }

  double operator[](std::size_t rank) const {
    const double turned = static_cast<double>(rank) + skipped_;
    const double periods = turned >= below_.back() ? 1 : 0;
    const double own = turned - periods * below_.back();
    const auto k = std::ranges::upper_bound(below_, own) - below_.begin() - 1;
    const double within = (own - below_[k] + 0.5) / profile_.sites[k];
    return (static_cast<double>(profile_.slices[k]) + within) * axis_.slice_width +
           periods * axis_.width;
  }

 private:
  const SliceProfile& profile_;
  const CellAxis& axis_;
  /// The sites in all the slices before each, and those before the gap.
  Curve below_;
  double skipped_ = 0;
};

/// Returns the ranks that follow the widest gaps, and then the number of sites. A gap counts only
/// if it is twice as wide as any that is left, so it is seldom one of chance or of a crystal.
std::vector<std::size_t> ends_of_ranges(const SortedPlaces& places, std::size_t gaps) {
  std::vector<std::pair<double, std::size_t>> steps;
  for (std::size_t rank = 1; gaps > 0 && rank < places.size(); ++rank)
    steps.emplace_back(places[rank] - places[rank - 1], rank);
  gaps = std::min(gaps, steps.size() / 2);
  std::vector<std::pair<double, std::size_t>> widest(gaps + 1);
  std::ranges::partial_sort_copy(steps, widest, std::greater());
  std::vector ends{places.size()};
  for (const auto& [width, rank] : widest) {
    if (width > 2 * widest.back().first) ends.push_back(rank);
  }
  std::ranges::sort(ends);
  return ends;
}

/// Adds the stretches of the `n` sites of one range, which `place` gives in ascending order.
///
/// The outermost sites stay where they are, and the rest fill the room between them, which gives an
/// ideal gas its own pairs however few its sites are. Up to an eighth stay at each end, in groups
/// that double inwards. So whole molecules that jut out, or an atom that has left, add no room.
void add_stretches(const auto& place, std::size_t n, const CellAxis& axis,
                   std::vector<AxisStretch>& extent) {
  const std::size_t outer = std::max<std::size_t>(std::bit_floor(n / 8), n > 1 ? 1 : 0);
  const std::size_t edge = std::max<std::size_t>(outer, 1);
  const double spacing =
      (place(n - edge) - place(edge - 1)) / static_cast<double>(n - 2 * outer + 1);
  const auto add = [&](std::size_t first, std::size_t last, std::size_t count) {
    // A crystal's plane is spread out, or the gas would have the crystal's peaks.
    const auto sites = static_cast<double>(count);
    // A group that has its own ends reaches half a spacing past each.
    const double reach = last - first < count && count > 1 ? sites / (sites - 1) : 1;
    const double length =
        std::max({reach * (place(last) - place(first)), sites * spacing / 2, axis.slice_width / 8});
    extent.push_back({std::midpoint(place(first), place(last)) - length / 2, length, sites});
  };
  add(edge - 1, n - edge, n - 2 * outer);
  for (std::size_t from = 0, to = 1; to <= outer; from = to, to *= 2) {
    add(from, to - 1, to - from);
    add(n - to, n - 1 - from, to - from);
  }
}

/// The probability density of the step along one axis from a point of one box to one of another.
struct StepDensity {
  StepDensity(std::span<const AxisStretch> from, std::span<const AxisStretch> to,
              const CellAxis& axis, double rmax) {
    if (from.empty()) {
      reach = rmax;
      table.fill(1 / axis.width);
      return;
    }
    const int most = axis.period > 0 ? static_cast<int>(rmax / axis.width) + 2 : 0;
    std::vector<std::pair<AxisStretch, AxisStretch>> in_range;
    in_range.reserve(from.size() * to.size());
    double pairs = 0;
    for (const AxisStretch& a : from) {
      for (const AxisStretch& b : to) {
        const double partners = b.sites - (&a == &b ? 1 : 0);
        pairs += a.sites * partners;
        for (int image = -most; image <= most && a.sites * partners > 0; ++image) {
          const double start = b.start + image * axis.width - a.start;
          if (start - a.length > rmax || start + b.length < -rmax) continue;
          in_range.push_back({{0, a.length, a.sites}, {start, b.length, partners}});
          reach = std::max({reach, a.length - start, start + b.length});
        }
      }
    }
    reach = in_range.empty() ? rmax : std::min(reach, rmax);
    tabulate(in_range, pairs);
  }

  /// Each pair of stretches adds a trapezoid, which is four bends in a straight line.
  void tabulate(std::span<const std::pair<AxisStretch, AxisStretch>> in_range, double pairs) {
    const double per_length = table_steps / reach;
    decltype(table) bends{};
    double value = 0;
    const auto bend = [&](double place, double by) {
      const double inside = clamped(place, 0.0, 2.0 * table_steps);
      const auto j = static_cast<int>(inside);
      value += by * larger(-place, 0.0);
      bends[j] += by * (j + 1 - inside);
      bends[j + 1] += by * (inside - j);
    };
    for (const auto& [a, b] : in_range) {
      // A stretch that is shorter than a step could fall between two.
      const double one = larger(a.length * per_length, 1.0);
      const double other = larger(b.length * per_length, 1.0);
      const double middle = (b.start + (b.length - a.length) / 2) * per_length + table_steps;
      const double slope = a.sites * b.sites * per_length / (pairs * one * other);
      bend(middle - (one + other) / 2, slope);
      bend(middle - (one - other) / 2, -slope);
      bend(middle + (one - other) / 2, -slope);
      bend(middle + (one + other) / 2, slope);
    }
    // Where the bends cancel, rounding leaves far less than this.
    const double nothing = 1e-12 * per_length;
    double slope = 0;
    for (int j = 0; j <= 2 * table_steps; ++j) {
      table[j] = value > nothing ? value : 0;
      slope += bends[j];
      value += slope;
      steepest = larger(steepest, std::abs(slope) * per_length);
    }
  }

  /// Returns the length over which the density changes.
  [[nodiscard]] double width() const {
    const double highest = std::ranges::max(table);
    return std::min(1 / highest, steepest > 0 ? std::max(reach, highest / steepest) : INFINITY);
  }

  /// `step` is in units of the table's own, and must lie within the table.
  [[nodiscard]] double at(double step) const {
    const double place = step + table_steps;
    const auto j = static_cast<int>(place);
    return table[j] + (place - j) * (table[j + 1] - table[j]);
  }

  /// No step that is in range is longer.
  double reach = 0;
  double steepest = 0;
  /// Its last entry is spare.
  std::array<double, 2 * table_steps + 2> table{};
};

/// Unit vectors at one polar angle, and the share of the solid angle that each has.
struct DirectionRow {
  std::array<double, angle_steps> x{}, y{};
  double z = 0;
  double share = 0;
};
using Directions = std::vector<DirectionRow>;

Directions directions_in(unsigned octants) {
  constexpr double step = std::numbers::pi / 2 / angle_steps;
  Directions all;
  for (unsigned signs = 0; signs < octants; ++signs) {
    const auto sign = [&](unsigned bit) { return (signs & bit) != 0 ? -1.0 : 1.0; };
    for (int polar = 0; polar < angle_steps; ++polar) {
      const double ring = std::sin((polar + 0.5) * step);
      DirectionRow& row = all.emplace_back();
      row.z = sign(4) * std::cos((polar + 0.5) * step);
      row.share = 2 * ring * std::sin(step / 2) / (angle_steps * octants);
      for (int n = 0; n < angle_steps; ++n) {
        row.x[n] = sign(1) * ring * std::cos((n + 0.5) * step);
        row.y[n] = sign(2) * ring * std::sin((n + 0.5) * step);
      }
    }
  }
  return all;
}

/// Returns the probability density of a step of length r, as a mean over directions. A unit step
/// along axis k moves a point by `edges[k]`.
///
/// The steps along the three axes are independent, so their densities multiply. The directions are
/// squeezed where a box is thinner than r, or few of them would run along it.
GOFR_FMA_CLONES double density_at(double r, std::span<const StepDensity> steps,
                                  const std::array<Vec3d, 3>& edges, const Directions& directions) {
  const auto squeeze = [&](std::size_t k) { return std::min(1.0, steps[k].reach / r); };
  const Matrix3 sides{squeeze(0) * edges[0], squeeze(1) * edges[1], squeeze(2) * edges[2]};
  const auto scale = [&](std::size_t k) { return table_steps * r * squeeze(k) / steps[k].reach; };
  const Vec3d scales{scale(0), scale(1), scale(2)};
  // The directions go a row at a time, so that the roots and quotients can be vectorised.
  std::array<double, angle_steps> sums{};
  for (const DirectionRow& row : directions) {
    std::array<std::array<double, angle_steps>, 3> at{};
    std::array<double, angle_steps> weight{};
    for (int n = 0; n < angle_steps; ++n) {
      const double stretch = 1 / length(row.x[n] * sides.a + row.y[n] * sides.b + row.z * sides.c);
      const Vec3d step =
          stretch * Vec3d{scales.x * row.x[n], scales.y * row.y[n], scales.z * row.z};
      const double longest = larger(std::abs(step.x), larger(std::abs(step.y), std::abs(step.z)));
      const double in_tables = longest <= table_steps ? 1 : 0;
      weight[n] = in_tables * row.share * stretch * stretch * stretch;
      at[0][n] = in_tables * step.x;
      at[1][n] = in_tables * step.y;
      at[2][n] = in_tables * step.z;
    }
    for (int n = 0; n < angle_steps; ++n)
      sums[n] += weight[n] * steps[0].at(at[0][n]) * steps[1].at(at[1][n]) * steps[2].at(at[2][n]);
  }
  const double sum = std::accumulate(sums.begin(), sums.end(), 0.0);
  return sum * squeeze(0) * squeeze(1) * squeeze(2);
}

}  // namespace

std::vector<AxisStretch> extent_of(const SliceProfile& group, const CellAxis& axis,
                                   std::size_t gaps) {
  const SortedPlaces places(group, axis);
  std::vector<AxisStretch> extent;
  std::size_t start = 0;
  for (const std::size_t end : ends_of_ranges(places, gaps)) {
    add_stretches([&](std::size_t rank) { return places[start + rank]; }, end - start, axis,
                  extent);
    start = end;
  }
  return extent;
}

Curve chance_by_shell(const GasBox& a, const GasBox& b, const Cell& cell,
                      const Geometry& geometry) {
  const double rmax = geometry.bins().rmax;
  std::array edges{cell.vectors.a, cell.vectors.b, cell.vectors.c};
  std::vector<StepDensity> steps;
  steps.reserve(edges.size());
  double reach = 0;
  for (std::size_t k = 0; k < edges.size(); ++k) {
    const CellAxis axis(cell, k, rmax);
    edges[k] = 1 / axis.width * edges[k];
    reach += steps.emplace_back(a[k], b[k], axis, rmax).reach * length(edges[k]);
  }
  reach = std::min(reach, rmax);
  // With right angles, one octant stands for all once each table is made symmetric.
  static const Directions one_octant = directions_in(1);
  static const Directions all_octants = directions_in(8);
  const bool is_upright = std::ranges::all_of(edges, [](Vec3d e) { return length(e) < 1 + 1e-12; });
  for (StepDensity& step : steps) {
    for (int j = 0; is_upright && j < table_steps; ++j) {
      double& mirror = step.table[2 * table_steps - j];
      mirror = step.table[j] = std::midpoint(step.table[j], mirror);
    }
  }
  const double thinnest = std::ranges::min_element(steps, {}, &StepDensity::width)->width();
  const auto pieces = static_cast<std::size_t>(std::clamp(32 * reach / thinnest, 8.0, 256.0));
  const double piece = reach / static_cast<double>(pieces);
  Curve density(pieces + 1);
  for (std::size_t j = 0; j <= pieces; ++j) {
    const double r = std::max(static_cast<double>(j), 1e-9) * piece;
    density[j] = density_at(r, steps, edges, is_upright ? one_octant : all_octants);
  }
  return over_shells(geometry, piece, pieces, [&](std::size_t j, double t) {
    const double r = static_cast<double>(j) * piece;
    const double rise = (density[j + 1] - density[j]) / piece * t;
    return 4 * std::numbers::pi * t *
           (density[j] * (r * r + r * t + t * t / 3) +
            rise * (r * r / 2 + 2 * r * t / 3 + t * t / 4));
  });
}

}  // namespace gofr
