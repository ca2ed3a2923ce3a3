#include "gofr/curves/fourier.hpp"

#include <bit>
#include <numbers>

namespace gofr {
namespace {

/// The standard's product also sorts out infinities, which makes it several times slower.
std::complex<double> times(std::complex<double> a, std::complex<double> b) {
  return {a.real() * b.real() - a.imag() * b.imag(), a.real() * b.imag() + a.imag() * b.real()};
}

}  // namespace

// Since jk = (j² + k² − (j − k)²) / 2, the sum is a convolution with a chirp, between two products.
FourierSum::FourierSum(Progression places, Progression wave_numbers)
    : before_(places.count),
      chirp_(std::bit_ceil(places.count + wave_numbers.count)),
      after_(wave_numbers.count) {
  const auto size = static_cast<double>(chirp_.size());
  const auto angle = [&](std::size_t n) {
    return places.step * wave_numbers.step * static_cast<double>(n * n) / 2;
  };
  for (std::size_t n = 0; n < chirp_.size() / 2; ++n) {
    roots_.push_back(std::polar(1.0, -2 * std::numbers::pi * static_cast<double>(n) / size));
  }
  for (std::size_t k = 0; k < places.count; ++k) {
    before_[k] = std::polar(1.0, wave_numbers.first * (places[k] - places.first) + angle(k));
    if (k > 0) chirp_[chirp_.size() - k] = std::polar(1.0, -angle(k));
  }
  for (std::size_t j = 0; j < wave_numbers.count; ++j) {
    after_[j] = std::polar(1 / size, wave_numbers[j] * places.first + angle(j));
    chirp_[j] = std::polar(1.0, -angle(j));
  }
  scramble(chirp_);
}

FourierSum::Values FourierSum::operator()(std::span<const double> weights) const {
  Values values(chirp_.size());
  for (std::size_t k = 0; k < before_.size(); ++k) values[k] = weights[k] * before_[k];
  scramble(values);
  for (std::size_t n = 0; n < values.size(); ++n) values[n] = times(values[n], chirp_[n]);
  unscramble(values);
  values.resize(after_.size());
  for (std::size_t j = 0; j < after_.size(); ++j) values[j] = times(values[j], after_[j]);
  return values;
}

// An FFT that leaves its output in bit-reversed order, which a convolution does not mind.
void FourierSum::scramble(Values& values) const {
  for (std::size_t half = roots_.size(), stride = 1; half > 0; half /= 2, stride *= 2) {
    for (std::size_t start = 0; start < values.size(); start += 2 * half) {
      for (std::size_t n = 0; n < half; ++n) {
        const std::complex<double> other = values[start + half + n];
        values[start + half + n] = times(values[start + n] - other, roots_[n * stride]);
        values[start + n] += other;
      }
    }
  }
}

// Its inverse, but for a factor of the size.
void FourierSum::unscramble(Values& values) const {
  for (std::size_t half = 1, stride = roots_.size(); stride > 0; half *= 2, stride /= 2) {
    for (std::size_t start = 0; start < values.size(); start += 2 * half) {
      for (std::size_t n = 0; n < half; ++n) {
        const std::complex other = times(values[start + half + n], std::conj(roots_[n * stride]));
        values[start + half + n] = values[start + n] - other;
        values[start + n] += other;
      }
    }
  }
}

}  // namespace gofr
