#include "progress.hpp"

#include <cmath>

#include "gofr/core/error.hpp"

namespace gofr::cli {
namespace {

constexpr std::size_t bar_width = 24;
constexpr double seconds_between_draws = 0.2;
constexpr const char* wipe_line = "\r\x1b[K";

std::string clock_time(double seconds) {
  const long s = std::lround(std::ceil(seconds));
  if (s < 3600) return fmt::format("{}:{:02}", s / 60, s % 60);
  return fmt::format("{}:{:02}:{:02}", s / 3600, s / 60 % 60, s % 60);
}

}  // namespace

std::string progress_line(double done, std::size_t total, double seconds_left) {
  const double share = done / static_cast<double>(total);
  return fmt::format("[{:-<{}}] {:3.0f}%  {:.0f}/{} frames  {} left",
                     std::string(static_cast<std::size_t>(share * bar_width), '#'), bar_width,
                     std::floor(100 * share), std::floor(done), total, clock_time(seconds_left));
}

ProgressBar::~ProgressBar() {
  if (drawn_) terminal_ << wipe_line << std::flush;
}

void ProgressBar::update(double done, std::size_t total) {
  if (!first_done_) {
    first_done_ = done;
    since_first_ = since_drawn_ = {};
  }
  if (done <= *first_done_ || since_drawn_.seconds() < seconds_between_draws) return;
  const double rate = (done - *first_done_) / since_first_.seconds();
  terminal_ << wipe_line << progress_line(done, total, (static_cast<double>(total) - done) / rate)
            << std::flush;
  since_drawn_ = {};
  drawn_ = true;
}

}  // namespace gofr::cli
