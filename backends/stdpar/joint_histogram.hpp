// A histogram that counts several pairs with one atomic, for a model that has no on-chip memory.
//
// Every atomic goes to a GPU's L2 cache, which serves about as many in a large table as in a small
// one. So the bins of two or more pairs are taken as the digits of one number, and that is counted.
// Summing over the other digits then gives each bin's count.
#pragma once

#include "kernels.hpp"

namespace gofr::backends::stdpar {

struct JointHistogram {
  /// Takes as many digits as fit `room` counters, and at least one. What is left holds copies, so
  /// that fewer atomics meet.
  JointHistogram(std::int32_t bins, std::int64_t room) : base(bins + 1), numbers(base) {
    for (; std::int64_t{numbers} * base <= room; ++digits) numbers *= base;
    copies = larger<std::int64_t>(room / numbers, 1);
  }

  [[nodiscard]] std::int64_t size() const { return std::int64_t{copies} * numbers; }

  /// Adds up the counters whose digit of this `weight` is `bin`. There are `size() / base` of them,
  /// and it takes those from the `first` to before the `last`.
  [[nodiscard]] std::uint64_t sum(std::uint32_t weight, std::uint32_t bin, std::uint32_t first,
                                  std::uint32_t last) const {
    std::uint64_t total = 0;
    for (std::uint32_t k = first; k < last; ++k) {
      total += counters[(k / weight * base + bin) * weight + k % weight];
    }
    return total;
  }

  /// The last digit is the spare bin.
  std::uint32_t base;
  std::uint32_t digits = 1;
  /// Each copy has this many counters.
  std::uint32_t numbers;
  std::uint32_t copies;
  std::uint64_t* counters = nullptr;
};

/// One element's way into a joint histogram. It holds bins back until it has a whole number.
class Tally {
 public:
  Tally(const JointHistogram& histogram, std::int64_t task)
      : counters_(histogram.counters + task % histogram.copies * histogram.numbers),
        base_(histogram.base),
        digits_(histogram.digits) {}

  GOFR_HD void add(std::uint32_t bin) {
    number_ = number_ * base_ + bin;
    if (++held_ < digits_) return;
    atomic_add(counters_[number_], 1);
    number_ = held_ = 0;
  }

  GOFR_HD void finish() {
    while (held_ > 0) add(base_ - 1);
  }

 private:
  std::uint64_t* counters_;
  std::uint32_t base_, digits_;
  std::uint32_t number_ = 0, held_ = 0;
};

}  // namespace gofr::backends::stdpar
