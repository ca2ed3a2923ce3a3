#include "gofr/analysis/report/kirkwood_buff.hpp"

#include <cmath>
#include <numbers>
#include <numeric>

#include "gofr/input/selection/selection.hpp"

namespace gofr {
namespace {

// Fewer shells are too few to fit.
constexpr std::int32_t fewest_shells = 8;
// The integral has a limit if it is steady and known to this share of itself.
constexpr double most_drift = 0.2;
// An integral near 0 is measured against the room of one neighbour, or this share of the range's.
constexpr double least_share_of_range = 0.01;

/// A sign of the fit's bias adds to the error with a weight, but only beyond so many of its own
/// errors, or noise would count twice.
struct Sign {
  double weight;
  double significance;
};

// Where g decays as a Gaussian or an exponential, the bias is up to twice the drift, and up to four
// times the shortfall. Two errors must cover that.
constexpr Sign drift_sign{1.5, 5};
constexpr Sign shortfall_sign{2, 3};

/// Returns the integral with the weight 1 − 3x/2 + x³/2, where x = r / L, for L at each upper edge.
Curve over_finite_spheres(const Curve& g, const Geometry& geometry) {
  Curve curve(g.size());
  double plain = 0;
  double by_r = 0;
  double by_r_cubed = 0;
  for (std::int32_t k = 0; k < geometry.size(); ++k) {
    const double excess = (g[k] - 1) * geometry.measure(k);
    const double r = geometry.centre(k);
    const double diameter = geometry.edge(k + 1);
    plain += excess;
    by_r += excess * r;
    by_r_cubed += excess * r * r * r;
    curve[k] = plain - 1.5 * by_r / diameter + 0.5 * by_r_cubed / (diameter * diameter * diameter);
  }
  return curve;
}

/// Fits a line in 1 / L through the shells from one up to another, and returns it at 1 / L = 0.
double intercept(const Curve& curve, const Geometry& geometry, std::int32_t from, std::int32_t to) {
  const auto inverse = [&](std::int32_t k) { return 1 / geometry.edge(k + 1); };
  double mean_x = 0;
  double mean_y = 0;
  for (std::int32_t k = from; k < to; ++k) {
    mean_x += inverse(k) / (to - from);
    mean_y += curve[k] / (to - from);
  }
  double xy = 0;
  double xx = 0;
  for (std::int32_t k = from; k < to; ++k) {
    xy += (inverse(k) - mean_x) * (curve[k] - mean_y);
    xx += (inverse(k) - mean_x) * (inverse(k) - mean_x);
  }
  return mean_y - xy / xx * mean_x;
}

/// The fit gives far shells less than their full weight. This returns what it so misses of a g that
/// fades to 1 over the middle half of the range, which has a fifth of the limit's noise.
double shortfall(Curve g, const Geometry& geometry) {
  const std::int32_t end = geometry.size();
  for (std::int32_t k = 0; k < end; ++k) {
    const double x = std::clamp(2 * geometry.centre(k) / geometry.edge(end) - 0.5, 0.0, 1.0);
    g[k] = 1 + (g[k] - 1) * std::pow(std::cos(std::numbers::pi / 2 * x), 2);
  }
  return kirkwood_buff(g, geometry).back() -
         intercept(over_finite_spheres(g, geometry), geometry, end / 2, end);
}

/// Fits Krüger and others' integral (2013) over spheres with diameters from r_max / 2 to r_max.
/// Returns the limit, and then three signs of a range that is too short, since each alone can pass
/// through 0: the difference between the halves of the fit, the offset of the running integral, and
/// the change if the range ended a fifth earlier. Last comes the shortfall.
Curve extrapolate(const Curve& g, const Geometry& geometry) {
  const Curve curve = over_finite_spheres(g, geometry);
  const std::int32_t end = geometry.size();
  const std::int32_t start = end / 2;
  const std::int32_t middle = (start + end) / 2;
  const double value = intercept(curve, geometry, start, end);
  const Curve running = kirkwood_buff(g, geometry);
  return {value,
          intercept(curve, geometry, middle, end) - intercept(curve, geometry, start, middle),
          std::reduce(running.begin() + start, running.end()) / (end - start) - value,
          intercept(curve, geometry, end * 2 / 5, end * 4 / 5) - value, shortfall(g, geometry)};
}

/// Returns the root mean square by which the running integral swings about `limit`, in the outer
/// half of the range.
double swing(const Curve& running, double limit) {
  const std::span outer = std::span(running).subspan(running.size() / 2);
  double squares = 0;
  for (const double value : outer) squares += std::pow(value - limit, 2);
  return std::sqrt(squares / static_cast<double>(outer.size()));
}

}  // namespace

Curve kirkwood_buff(Curve g, const Geometry& geometry) {
  double integral = 0;
  for (std::int32_t k = 0; k < geometry.size(); ++k) {
    g[k] = integral += (g[k] - 1) * geometry.measure(k);
  }
  return g;
}

// The error includes the bias that noise does not explain. In the verdict noise
// excuses none, or the noisiest runs would pass best.
Estimate kirkwood_buff_limit(const Subject& subject, const ClosedCell& cell, Report& report) {
  const Geometry& geometry = subject.geometry;
  const auto refuse = [&](std::string reason) {
    report.missing["kb_limit"] = std::move(reason);
    return Estimate();
  };
  // Such neighbours have no bulk, and the limit is the same with the two sets swapped.
  if (depends_on_position(parse_selection(subject.spec.ref)))
    return refuse("the centres are chosen by their position, so they do not fill the cell");
  if (!cell.corrects()) return refuse("too few neighbours lie beyond this range");
  if (geometry.size() < fewest_shells)
    return refuse(fmt::format("its fit needs {} bins", fewest_shells));
  const auto [found, error] =
      subject.estimate([&](const RdfSums& sums) { return extrapolate(cell.g(sums), geometry); });
  const double drift = std::max({std::abs(found[1]), std::abs(found[2]), std::abs(found[3])});
  const double least =
      std::min(1 / cell.far_density(), least_share_of_range * geometry.measure(0, geometry.size()));
  const double allowed = most_drift * std::max(std::abs(found[0]), least);
  if (error[0] > allowed)
    return refuse("the Kirkwood–Buff integral is too noisy, and needs more frames");
  if (std::max(drift, swing(kirkwood_buff(cell.g(subject.sums), geometry), found[0])) > allowed)
    return refuse("the Kirkwood–Buff integral has not levelled off within this range");
  double beyond_noise = 0;
  for (std::size_t k = 1; k < found.size(); ++k) {
    const auto [weight, significance] = k + 1 < found.size() ? drift_sign : shortfall_sign;
    const double excess = std::pow(found[k], 2) - std::pow(significance * error[k], 2);
    beyond_noise = std::fmax(beyond_noise, weight * weight * excess);
  }
  return {{found[0]}, {std::sqrt(error[0] * error[0] + beyond_noise)}};
}

}  // namespace gofr
