// Clocks for work that several threads do at once.
#pragma once

#include <chrono>
#include <mutex>

#include "gofr/core/profile_range.hpp"

namespace gofr {

class Stopwatch {
 public:
  [[nodiscard]] double seconds() const {
    return std::chrono::duration<double>(std::chrono::steady_clock::now() - start_).count();
  }

 private:
  std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
};

/// Adds up the wall time during which at least one `Interval` is alive.
class BusyClock {
 public:
  /// A profiler shows it as a range of this `name`.
  class Interval : ProfileRange {
   public:
    Interval(BusyClock& clock, const char* name) : ProfileRange(name), clock_(clock) {
      const std::scoped_lock lock(clock_.mutex_);
      if (clock_.open_++ == 0) clock_.since_ = {};
    }
    ~Interval() {
      const std::scoped_lock lock(clock_.mutex_);
      if (--clock_.open_ == 0) clock_.total_ += clock_.since_.seconds();
    }

   private:
    BusyClock& clock_;
  };

  [[nodiscard]] double seconds() const {
    const std::scoped_lock lock(mutex_);
    return total_ + (open_ > 0 ? since_.seconds() : 0);
  }

 private:
  mutable std::mutex mutex_;
  int open_ = 0;
  Stopwatch since_;
  double total_ = 0;
};

}  // namespace gofr
