// How often each whole number from 0 came up. Unlike a histogram by shell, it grows as it must.
#pragma once

#include <numeric>

#include "gofr/core/counts.hpp"

namespace gofr {

/// Returns the counts up to the last that is not 0.
inline std::span<const std::uint64_t> trimmed(std::span<const std::uint64_t> counts) {
  while (!counts.empty() && counts.back() == 0) counts = counts.first(counts.size() - 1);
  return counts;
}

struct Frequencies : Counts {
  void add(std::size_t number, std::uint64_t times = 1) {
    if (number >= size()) resize(number + 1);
    (*this)[number] += times;
  }

  Frequencies& operator+=(std::span<const std::uint64_t> other) {
    resize(std::max(size(), other.size()));
    add_counts({data(), other.size()}, other);
    return *this;
  }

  [[nodiscard]] std::uint64_t total() const { return std::reduce(begin(), end()); }

  /// Zeros at the end make no difference.
  bool operator==(const Frequencies& other) const {
    return std::ranges::equal(trimmed(*this), trimmed(other));
  }
};

}  // namespace gofr
