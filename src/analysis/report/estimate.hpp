// A quantity and its standard error, from the scatter of a result's blocks.
#pragma once

#include <functional>

#include "gofr/analysis/results/samples.hpp"

namespace gofr {

/// A curve has one value for each shell from r = 0, or for each place on another coordinate.
using Curve = std::vector<double>;

/// A curve and its standard error, which is NaN where it cannot be estimated.
struct Estimate {
  Curve value;
  Curve error;
};

/// Why errors are only lower bounds, if they are. A later reason outweighs an earlier one.
enum class Doubt : std::uint8_t { none, few_samples, slow_change };

/// A block's scatter is taken to fall with its weight, as a mean's does with its samples. For equal
/// weights, the error is the blocks' standard deviation over the root of their number. Many blocks
/// also show how much neighbours resemble each other, and replicas give an error of their own.
class Scatter {
 public:
  /// `sources` are those that the blocks' frames refer to.
  Scatter(std::size_t size, std::span<const Source> sources);

  /// Takes the blocks in their order. `weight` must be positive.
  void add(const Block& block, const Curve& sample, double weight);

  [[nodiscard]] Curve error() const;
  [[nodiscard]] Doubt doubt() const;

 private:
  struct Moments {
    Curve mean;
    Curve squares;
    double weights = 0;
    int samples = 0;

    explicit Moments(std::size_t size) : mean(size), squares(size) {}
    void add(const Curve& sample, double weight);
    [[nodiscard]] double error(std::size_t k) const;
  };

  [[nodiscard]] int replicas() const { return replicas_.samples + (latest_.samples > 0 ? 1 : 0); }
  [[nodiscard]] bool has_full_replicas() const;
  [[nodiscard]] bool correlates() const;
  /// Returns how much neighbouring blocks resemble each other, or 0 if that cannot be told. The
  /// estimate may pass 1.
  [[nodiscard]] double correlation(std::size_t k) const;

  std::span<const Source> sources_;
  const Source* source_ = nullptr;
  Moments blocks_;
  /// The blocks of the latest replica, and the means of those before it.
  Moments latest_;
  Moments replicas_;
  /// The latest sample, and the weighted squares of the steps between neighbours in a replica.
  Curve previous_;
  double previous_weight_ = 0;
  Curve steps_;
};

/// Returns a curve and an error of `size` NaNs, which stand for one that is missing.
Estimate missing_curve(std::size_t size);

}  // namespace gofr
