#include "gofr/analysis/results/geometry.hpp"

#include <numbers>

namespace gofr {

Geometry::Geometry(const Spec& spec)
    : plane_(spec.plane),
      rmin_(spec.rmin),
      bins_(Bins::with_range(spec.rmin, spec.rmax.value(), spec.bins.value())),
      first_(bins_.count - static_cast<std::int32_t>(*spec.bins)) {}

double Geometry::measure(std::int32_t from, std::int32_t to) const {
  // In widths. b³ − a³ is factored, which avoids the cancellation.
  const double a = std::max(0.0, from - bins_.offset);
  const double b = to - bins_.offset;
  const double w = width();
  if (plane_) return std::numbers::pi * ((b - a) * (a + b)) * (w * w);
  return 4 * std::numbers::pi / 3 * ((b - a) * (a * a + a * b + b * b)) * (w * w * w);
}

std::vector<double> Geometry::centres() const {
  std::vector<double> all(size() - first_);
  for (std::int32_t k = first_; k < size(); ++k) all[k - first_] = centre(k);
  return all;
}

std::vector<double> Geometry::edges() const {
  std::vector<double> all(size() - first_ + 1);
  for (std::int32_t k = first_; k <= size(); ++k) all[k - first_] = edge(k);
  return all;
}

}  // namespace gofr
