#include "gofr/analysis/spec/lags.hpp"

#include <cmath>
#include <ranges>

#include "gofr/core/lists.hpp"
#include "gofr/input/trajectory/times.hpp"

namespace gofr {
namespace {

// Files round their times, so a time may be off by this share of the time between frames.
constexpr double time_tolerance = 0.01;

/// Returns nothing if one of the items is no time from 0 on.
std::vector<double> times_in(const std::string& text, char separator) {
  std::vector<double> times;
  for (const auto item : std::views::split(text, separator)) {
    const std::optional<double> time = to_time(std::string(item.begin(), item.end()));
    if (!time || *time < 0) return {};
    times.push_back(std::abs(*time));
  }
  return times;
}

}  // namespace

Lags Lags::from_value(const Value& value) {
  const std::string text = as_typed(value);
  const bool is_range = text.find(':') != std::string::npos;
  Lags lags{times_in(text, is_range ? ':' : ',')};
  std::vector<double>& times = lags.times;
  if (times.empty() || (is_range && (times.size() != 3 || times[1] < times[0] || times[2] == 0))) {
    refuse_value("lags", "times from 0 on, as in 0,1,2ns, or FROM:TO:STEP as in 0:10:2", value);
  }
  const double count = is_range ? std::floor((times[1] - times[0]) / times[2] + 1e-9) + 1
                                : static_cast<double>(times.size());
  if (count > max_lags)
    throw UsageError("{} gives {:g} lags, and the limit is {}", option("lags"), count, max_lags);
  if (is_range) {
    const double from = times[0];
    const double step = times[2];
    times.resize(static_cast<std::size_t>(count));
    for (std::size_t k = 0; k < times.size(); ++k) times[k] = from + static_cast<double>(k) * step;
  }
  times = times_in(lags.text(), ',');
  std::ranges::sort(times);
  times.erase(std::ranges::unique(times).begin(), times.end());
  return lags;
}

Texts Lags::labels() const {
  return transformed(times, [](double time) { return fmt::format("{:.12g}", time); });
}

std::string Lags::text() const {
  return join_texts(labels(), ",");
}

std::vector<std::size_t> Lags::in_frames(std::optional<double> frame_time) const {
  if (times.back() == 0) return {0};
  if (!frame_time) {
    throw UsageError("{} needs the time between frames; give it with {}", option("lags"),
                     option("frame_time"));
  }
  return transformed(times, [&](double time) -> std::size_t {
    const double frames = time / *frame_time;
    // The time between frames is known only to the digits of the file's times.
    const double tolerance = std::min(0.25, time_tolerance + 1e-5 * frames);
    if (!(frames < 1e15) || std::abs(frames - std::round(frames)) > tolerance ||
        (frames > 0 && frames < 0.5)) {
      throw UsageError(
          "the chosen frames are {:g} ps apart, and a lag of {:g} ps is no multiple of that; give "
          "other {}",
          *frame_time, time, option("lags"));
    }
    return std::llround(frames);
  });
}

std::optional<double> Lags::frame_time_of(const Frames& frames) const {
  if (times.back() == 0) return std::nullopt;
  const auto& [trajectory, range] = std::tie(frames.trajectory, frames.range);
  const std::optional<TimeSpan> span = time_span(trajectory, range);
  if (!span) {
    throw Error(
        "{}: the file gives no time in a known unit, which {} needs; give the time between its "
        "frames with {}",
        trajectory.where(range.first), option("lags"), option("frame_time"));
  }
  const double duration = span->last - span->first;
  const double usual = duration / static_cast<double>(std::max<std::size_t>(range.count - 1, 1));
  const double rounding = time_rounding * std::max(std::abs(span->first), std::abs(span->last));
  const double tolerance = std::min(time_tolerance * usual + 2 * rounding, usual / 4);
  const auto time = [&](std::size_t k) { return trajectory.info(range[k]).time.value(); };
  // The step that is furthest off is the one to name, since a gap also shifts the mean.
  std::size_t worst = 0;
  double most_off = -1;
  bool is_even = true;
  for (std::size_t k = 1; k < range.count; ++k) {
    const double now = time(k);
    const double off = std::abs(now - time(k - 1) - usual);
    if (off > most_off) std::tie(worst, most_off) = std::pair(k, off);
    is_even = is_even && std::abs(now - span->first - static_cast<double>(k) * usual) < tolerance;
  }
  if (!is_even && time(worst) < time(worst - 1)) {
    throw Error(
        "{}: the time goes back by {:g} ps, and {} cannot follow the atoms across that; count "
        "separate runs one by one and merge them, add {} if a restart wrote frames anew, or give "
        "{} if one run goes on with a new clock",
        trajectory.where(range[worst]), time(worst - 1) - time(worst), option("lags"),
        option("drop_repeats"), option("frame_time"));
  }
  if (!is_even) {
    throw Error(
        "{}: it is {:g} ps after the chosen frame before it, and {} needs an even time between "
        "frames; choose an even stretch with {} and {}, or if the times are wrong, give {}",
        trajectory.where(range[worst]), time(worst) - time(worst - 1), option("lags"),
        option("start"), option("stop"), option("frame_time"));
  }
  if (times.back() > duration + tolerance) {
    throw Error(
        "{}: the chosen frames span {:g} ps, so a lag of {:g} ps has no origin; give shorter {}",
        trajectory.where(range.first), duration, times.back(), option("lags"));
  }
  return usual;
}

}  // namespace gofr
