#include "gofr/input/trajectory/times.hpp"

#include "gofr/core/error.hpp"
#include "gofr/input/bytes/fields.hpp"

namespace gofr {
namespace {

double required_time(const Trajectory& trajectory, std::size_t frame) {
  if (const std::optional<double> time = info_at(trajectory, frame).time) return *time;
  throw Error(
      "{}: the file gives no time in a known unit, which {} and {} need; give the time between "
      "frames with {}, or choose frames by number with {} and {}",
      trajectory.where(frame), option("begin"), option("end"), option("frame_time"),
      option("start"), option("stop"));
}

}  // namespace

std::optional<double> time_unit(std::string_view word) {
  if (word == "fs") return 1e-3;
  if (word == "ps") return 1;
  if (word == "ns") return 1e3;
  if (word == "us" || word == "µs" || word == "μs") return 1e6;
  return std::nullopt;
}

std::optional<double> to_time(std::string_view text) {
  const std::size_t digits = text.find_last_of("0123456789.") + 1;
  const std::string suffix = lowered(trim(text.substr(digits)));
  const std::optional<double> number = to_real(trim(text.substr(0, digits)));
  const std::optional<double> unit = time_unit(suffix.empty() ? "ps" : suffix);
  if (!number || !unit || !std::isfinite(*number * *unit)) return std::nullopt;
  return *number * *unit;
}

void TimeSpan::include(const TimeSpan& other) {
  *this = {std::min(first, other.first), std::max(last, other.last)};
}

std::string TimeSpan::spelled() const {
  // Seven digits hide the rounding of float32, and nine keep 10 µs from becoming 1e+07.
  const auto spell = [](double time) {
    return fmt::format("{:.{}g}", time, std::abs(time) < 1e6 ? 7 : 9);
  };
  return spell(first) + (first == last ? "" : " to " + spell(last)) + " ps";
}

std::optional<TimeSpan> time_span(const Trajectory& trajectory, FrameRange frames) {
  std::optional<TimeSpan> span;
  for (std::size_t k = 0; k < frames.count; ++k) {
    const std::optional<double> time = info_at(trajectory, frames[k]).time;
    if (!time || !std::isfinite(*time)) return std::nullopt;
    if (!span) span = {*time, *time};
    span->include({*time, *time});
  }
  return span;
}

FrameRange frames_between(const Trajectory& trajectory, std::optional<double> begin,
                          std::optional<double> end) {
  std::vector<double> times(trajectory.size());
  for (std::size_t f = 0; f < times.size(); ++f) times[f] = required_time(trajectory, f);
  const auto [earliest, latest] = std::ranges::minmax(times);
  // The allowance for rounding must not reach the next frame.
  const double half_interval =
      latest > earliest ? (latest - earliest) / static_cast<double>(2 * times.size()) : INFINITY;
  const auto slack = [&](double t) { return std::min(time_rounding * std::abs(t), half_interval); };
  const auto is_within = [&](double t) {
    return (!begin || t >= *begin - slack(*begin)) && (!end || t <= *end + slack(*end));
  };
  const auto first = std::ranges::find_if(times, is_within);
  const auto stop = std::find_if_not(first, times.end(), is_within);
  if (first == stop) {
    throw Error(
        "{}: {} and {} choose none of the {} frames, which are at {}; if those times are wrong, "
        "give the time between frames with {}",
        trajectory.where(0), option("begin"), option("end"), times.size(),
        TimeSpan{earliest, latest}.spelled(), option("frame_time"));
  }
  // Two runs that share a time make it ambiguous, also where their frames in range are adjacent.
  auto again = std::is_sorted_until(first, stop);
  if (again == stop) again = std::find_if(stop, times.end(), is_within);
  if (again != times.end()) {
    throw Error(
        "{}: the time is {:g} ps again, so it is ambiguous which frames {} and {} choose; count "
        "separate runs one by one and merge the results, or for one run give {}",
        trajectory.where(again - times.begin()), *again, option("begin"), option("end"),
        option("frame_time"));
  }
  return {static_cast<std::size_t>(first - times.begin()), 1,
          static_cast<std::size_t>(stop - first)};
}

}  // namespace gofr
