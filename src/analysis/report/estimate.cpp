#include "gofr/analysis/report/estimate.hpp"

#include <cmath>
#include <utility>

#include "gofr/analysis/results/compatibility.hpp"

namespace gofr {
namespace {

// Chance gives so high an estimate to at most two values in a hundred, so a curve is in doubt if
// far more of its values have it.
constexpr double doubtful_correlation = 1.05;
constexpr double doubtful_share = 0.05;

}  // namespace

void Scatter::Moments::add(const Curve& sample, double weight) {
  weights += weight;
  ++samples;
  for (std::size_t k = 0; k < mean.size(); ++k) {
    const double step = sample[k] - mean[k];
    mean[k] += weight / weights * step;
    squares[k] += weight * step * (sample[k] - mean[k]);
  }
}

double Scatter::Moments::error(std::size_t k) const {
  return samples < 2 ? std::nan("") : std::sqrt(squares[k] / weights / (samples - 1));
}

Scatter::Scatter(std::size_t size, std::span<const Source> sources)
    : sources_(sources), blocks_(size), latest_(size), replicas_(size), steps_(size) {}

// A merge puts the blocks of one trajectory side by side.
void Scatter::add(const Block& block, const Curve& sample, double weight) {
  const Source* source = block.done.empty() ? source_ : &sources_[block.done.front().source];
  if (source_ != nullptr && source != source_ && !is_same_trajectory(*source_, *source)) {
    replicas_.add(latest_.mean, latest_.weights);
    latest_ = Moments(sample.size());
  }
  source_ = source;
  for (std::size_t k = 0; latest_.samples > 0 && k < sample.size(); ++k)
    steps_[k] += std::pow(sample[k] - previous_[k], 2) / (1 / weight + 1 / previous_weight_);
  previous_ = sample;
  previous_weight_ = weight;
  blocks_.add(sample, weight);
  latest_.add(sample, weight);
}

bool Scatter::has_full_replicas() const {
  return std::cmp_greater_equal(blocks_.samples, fewest_to_correlate * replicas());
}

// The steps within a few blocks tell enough if other replicas show the whole scatter.
bool Scatter::correlates() const {
  constexpr int fewest_beside_others = 3;
  return has_full_replicas() ||
         (replicas() > 1 && blocks_.samples >= fewest_beside_others * replicas());
}

// This is von Neumann's ratio. The blocks' own mean hides a part of their correlation. The
// allowance for that is fitted to simulated series.
double Scatter::correlation(std::size_t k) const {
  if (!correlates() || !(blocks_.squares[k] > 0)) return 0;
  const double count = blocks_.samples;
  const double seen = 1 - steps_[k] / (count - replicas()) / (blocks_.squares[k] / (count - 1));
  return seen + (16 * std::max(seen, 0.0) - 2.5) / count;
}

Curve Scatter::error() const {
  Moments replicas = replicas_;
  if (latest_.samples > 0) replicas.add(latest_.mean, latest_.weights);
  Curve errors(steps_.size());
  // At worst, a replica is worth one independent sample. A negative correlation is chance, and is
  // heeded only as far as it offsets the positive ones of chance.
  const double each = static_cast<double>(blocks_.samples) / std::max(replicas.samples, 1);
  const double least = -std::clamp(std::min(72 / (each * each), (each - 2) / 8), 0.0, 0.5);
  for (std::size_t k = 0; k < errors.size(); ++k) {
    const double rho = std::min(std::max(correlation(k), least), (each - 1) / (each + 1));
    errors[k] = blocks_.error(k) * std::sqrt((1 + rho) / (1 - rho));
    if (replicas.samples < 2) continue;
    // The larger of two sound estimates is too large on average, by 16% for two replicas.
    if (correlates()) errors[k] *= 1 - 0.15 / std::sqrt(replicas.samples - 1);
    errors[k] = std::max(errors[k], replicas.error(k));
  }
  return errors;
}

// The scatter of a few replicas holds whatever is slow within each.
Doubt Scatter::doubt() const {
  constexpr int enough_replicas = 3;
  if (replicas() >= enough_replicas) return Doubt::none;
  double varying = 0;
  double slow = 0;
  for (std::size_t k = 0; k < steps_.size(); ++k) {
    if (!(blocks_.error(k) > 1e-12 * std::abs(blocks_.mean[k]))) continue;
    ++varying;
    slow += correlation(k) >= doubtful_correlation ? 1 : 0;
  }
  if (varying > 0 && !has_full_replicas()) return Doubt::few_samples;
  return slow > doubtful_share * varying ? Doubt::slow_change : Doubt::none;
}

Estimate missing_curve(std::size_t size) {
  return {Curve(size, std::nan("")), Curve(size, std::nan(""))};
}

}  // namespace gofr
