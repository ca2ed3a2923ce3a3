// Sums of waves at evenly spaced places and wave numbers, in N log N steps.
#pragma once

#include <complex>
#include <span>
#include <vector>

namespace gofr {

/// `count` numbers: `first`, `first + step`, and so on.
struct Progression {
  double first;
  double step;
  std::size_t count;

  [[nodiscard]] double operator[](std::size_t i) const {
    return first + step * static_cast<double>(i);
  }
};

/// Bluestein's chirp transform. Unlike a plain FFT, it allows any two steps.
class FourierSum {
 public:
  using Values = std::vector<std::complex<double>>;

  FourierSum(Progression places, Progression wave_numbers);

  /// Σ_k weights[k] · exp(i q r_k) for each q. There is one weight for each place.
  [[nodiscard]] Values operator()(std::span<const double> weights) const;

 private:
  void scramble(Values& values) const;
  void unscramble(Values& values) const;

  Values roots_;
  Values before_;
  Values chirp_;
  Values after_;
};

}  // namespace gofr
