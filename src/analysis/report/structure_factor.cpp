#include "gofr/analysis/report/structure_factor.hpp"

#include <atomic>
#include <cmath>
#include <numbers>
#include <numeric>

#include "gofr/analysis/results/confinement.hpp"
#include "gofr/analysis/spec/scattering_tables.hpp"

namespace gofr {
namespace {

using std::numbers::pi;

// Finer bins are pooled. A shell is then still under a sixth of a radian at the largest q.
constexpr std::int32_t max_transformed_shells = 10'000;
// Discs have no fast transform, so there are fewer of them.
constexpr std::int32_t max_transformed_rings = 2000;

std::atomic<bool (*)()> stop_check = nullptr;

// The wave numbers start at π / r_max, below which the range holds no half wave. They go evenly up
// to `qmax`, or else in steps of a quarter of the first.
Progression wave_number_range(const Geometry& geometry, std::optional<double> qmax) {
  const double first = pi / geometry.bins().rmax;
  const std::int32_t count = std::min(geometry.size() - geometry.first(), max_wave_numbers);
  return {first, qmax ? (*qmax - first) / std::max(count - 1, 1) : first / 4,
          static_cast<std::size_t>(count)};
}

double lorch_window(const Geometry& geometry, std::int32_t k, double share) {
  const double x =
      pi * std::midpoint(geometry.edge(k), geometry.edge(k + 1)) / (share * geometry.bins().rmax);
  return std::sin(x) / x;
}

}  // namespace

void stop_transforms_when(bool (*stopped)()) {
  stop_check = stopped;
}

Curve wave_numbers(const Spec& spec) {
  const Progression range = wave_number_range(Geometry(spec), spec.qmax);
  Curve q(range.count);
  for (std::size_t j = 0; j < q.size(); ++j)
    q[j] = spec.qmax ? range[j] : static_cast<double>(j + 4) * pi / 4 / *spec.rmax;
  if (spec.qmax && q.size() > 1) q.back() = *spec.qmax;
  return q;
}

std::size_t add_wave_numbers(const Result& result, Report& report) {
  Quantity& q = report.add({"q", "q", {"q", "1/" + result.length_unit}}, wave_numbers(result.spec));
  q.is_implied = true;
  return std::get<Curve>(q.value).size();
}

// One earlier end alone could lie a whole period of g before the true one, and change nothing.
void StructureFactor::add_error_of_range(Estimate& s,
                                         const std::function<Curve(double share)>& ended_at) const {
  Curve most(s.value.size());
  for (const double share : {0.6, 0.7, 0.8, 0.9}) {
    const Curve other = ended_at(share);
    for (std::size_t j = 0; j < most.size(); ++j)
      most[j] = std::max(most[j], std::abs(other[j] - s.value[j]));
  }
  // The change is a ripple, and its nodes are not those of the truth, so its height counts.
  const auto reach =
      static_cast<std::size_t>(std::lround(pi / 2 / geometry_.bins().rmax / (q_[1] - q_[0])));
  for (std::size_t j = 0; j < most.size(); ++j) {
    const std::size_t from = j - std::min(j, reach);
    const double change = std::ranges::max(
        std::span(most).subspan(from, std::min(j + reach + 1, most.size()) - from));
    // Noise alone changes it by up to about two errors, and is in the error already.
    const double variance = s.error[j] * s.error[j];
    s.error[j] = std::sqrt(variance + std::fmax(0, change * change - 4 * variance));
  }
}

Curve StructureFactor::ended(Curve g, double share) const {
  const auto end = static_cast<std::int32_t>(std::lround(share * geometry_.size()));
  std::fill(g.begin() + end, g.end(), 1);
  for (std::int32_t k = 0; lorch_ && share < 1 && k < end; ++k)
    g[k] = 1 + (g[k] - 1) * lorch_window(geometry_, k, share) / window_[k];
  return g;
}

StructureFactor::StructureFactor(const Spec& spec)
    : geometry_(spec),
      lorch_(spec.lorch),
      pooled_(ceil_div(geometry_.size(),
                       geometry_.is_planar() ? max_transformed_rings : max_transformed_shells)),
      edges_{geometry_.edge(pooled_), pooled_ * geometry_.width(),
             static_cast<std::size_t>((geometry_.size() - 1) / pooled_)},
      q_(wave_number_range(geometry_, spec.qmax)),
      sum_(edges_, q_) {
  for (std::size_t j = 0; j < q_.count; ++j) {
    const double x = q_[j] * geometry_.bins().rmax;
    outermost_.push_back(std::sin(x) - x * std::cos(x));
  }
  for (std::int32_t k = 0; k < geometry_.size(); ++k) {
    measures_.push_back(geometry_.measure(k));
    window_.push_back(lorch_ ? lorch_window(geometry_, k, 1) : 1);
  }
  for (std::size_t j = 0; geometry_.is_planar() && j < q_.count; ++j) {
    for (std::size_t i = 0; i <= edges_.count; ++i) {
      const double r = i < edges_.count ? edges_[i] : geometry_.bins().rmax;
      discs_.push_back(2 * pi * r * ::j1(q_[j] * r) / q_[j]);
    }
  }
}

// g is constant within a shell, so its transform is a sum of those of solid spheres or discs, each
// weighted with the step of g at its radius.
Curve StructureFactor::transform(const Curve& g) const {
  if (const auto stopped = stop_check.load(); stopped != nullptr && stopped()) throw Stopped();
  const auto mean_excess = [&](std::size_t pool) {
    const std::int32_t from = static_cast<std::int32_t>(pool) * pooled_;
    const std::int32_t to = std::min(from + pooled_, geometry_.size());
    double excess = 0;
    double measure = 0;
    for (std::int32_t k = from; k < to; ++k) {
      excess += (g[k] - 1) * window_[k] * measures_[k];
      measure += measures_[k];
    }
    return excess / measure;
  };
  Curve steps(edges_.count);
  double last = mean_excess(0);
  for (std::size_t i = 0; i < steps.size(); ++i) {
    const double next = mean_excess(i + 1);
    steps[i] = last - next;
    last = next;
  }
  return geometry_.is_planar() ? of_discs(steps, last) : of_spheres(std::move(steps), last);
}

Curve StructureFactor::operator()(const Curve& g, const RdfSums& sums) const {
  if (sums.ref_atoms == 0 || sums.sel_atoms == 0) return Curve(q_.count);
  Curve s = transform(g);
  const double self =
      static_cast<double>(sums.shared_atoms) /
      std::sqrt(static_cast<double>(sums.ref_atoms) * static_cast<double>(sums.sel_atoms));
  const double density = std::sqrt(sums.ref_density * sums.sel_density) / layers_of(sums);
  for (double& value : s) value = self + density * value;
  return s;
}

Curve StructureFactor::of_discs(const Curve& steps, double last) const {
  Curve s(q_.count);
  for (std::size_t j = 0; j < s.size(); ++j) {
    const double* row = &discs_[j * (steps.size() + 1)];
    s[j] = std::inner_product(steps.begin(), steps.end(), row, last * row[steps.size()]);
  }
  return s;
}

// A sphere's transform is 4π (sin qr − qr cos qr) / q³.
Curve StructureFactor::of_spheres(Curve steps, double last) const {
  const FourierSum::Values plain = sum_(steps);
  for (std::size_t i = 0; i < steps.size(); ++i) steps[i] *= edges_[i];
  const FourierSum::Values by_r = sum_(steps);
  Curve s(q_.count);
  for (std::size_t j = 0; j < s.size(); ++j) {
    const double q = q_[j];
    // The last pool may be a short one, so r_max is not among the even edges.
    const double spheres = plain[j].imag() - q * by_r[j].real() + last * outermost_[j];
    s[j] = 4 * pi * spheres / (q * q * q);
  }
  return s;
}

}  // namespace gofr
