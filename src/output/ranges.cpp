#include "gofr/output/ranges.hpp"

#include <algorithm>
#include <cmath>

namespace gofr {
namespace {

// A point is firm if its noise is below this share of its value.
constexpr double most_relative_noise = 0.15;
// A stretch of points is real if it lies outside the firm ones by this many times its noise.
constexpr double least_significance = 2;
// A curve that grows without bound, as n does, is shown up to this multiple of its highest mark.
constexpr double room_above_marks = 2.5;
constexpr std::size_t values_for_each_outlier = 400;
// Curves share a panel while it is at most this many times as wide or as high as one needs.
constexpr double most_shrinking = 4;
constexpr double narrowest_bar_panel = 8;
constexpr std::size_t max_bar_panels = 4;

/// Widens the range to hold `value`, unless that is NaN.
void include(Range& range, double value) {
  range = {std::fmin(range.low, value), std::fmax(range.high, value)};
}

Range with_guides(Range range, const Panel& panel) {
  for (const double guide : panel.guides) include(range, guide);
  if (!(range.high - range.low > 1e-300)) range.high = range.low + 1;
  return range;
}

/// Returns the highest noise, or infinity for a line with nothing to show, as a lone ion's is.
double loudness(const Line& line) {
  double most = 0;
  for (const double value : line.noise) most = std::fmax(most, value);
  const bool is_blank = std::ranges::none_of(line.y, [](double y) { return std::abs(y) > 0; });
  return is_blank ? INFINITY : most;
}

/// Widens `range` to hold each stretch of the line that lies outside `firm` by more than noise.
void include_real_stretches(Range& range, Range firm, const Line& line) {
  double excess = 0;
  double variance = 0;
  Range stretch = firm;
  for (std::size_t k = 0; k <= line.y.size(); ++k) {
    const double outside =
        k < line.y.size() ? line.y[k] - std::clamp(line.y[k], firm.low, firm.high) : 0;
    if (std::abs(outside) > 0) {
      excess += outside;
      variance += line.noise[k] * line.noise[k];
      include(stretch, line.y[k]);
      continue;
    }
    if (std::abs(excess) > least_significance * std::sqrt(variance))
      for (const double end : {stretch.low, stretch.high}) include(range, end);
    excess = variance = 0;
    stretch = firm;
  }
}

}  // namespace

bool fit_lines(Panel& panel) {
  const Line* quietest = &*std::ranges::min_element(panel.lines, {}, loudness);
  Range firm;
  double highest_mark = 0;
  for (const Line& line : panel.lines) {
    if (line.mark) highest_mark = std::max(highest_mark, line.mark->second);
    for (std::size_t k = 0; k < line.y.size(); ++k) {
      if (&line != quietest && line.noise[k] > most_relative_noise * std::abs(line.y[k])) continue;
      include(firm, line.y[k]);
      if (!line.error.empty()) include(firm, line.y[k] + std::copysign(line.error[k], line.y[k]));
    }
  }
  panel.y = firm = with_guides(firm, panel);
  for (const Line& line : panel.lines) include_real_stretches(panel.y, firm, line);
  const auto leaves = [&](double y) { return y < panel.y.low || y > panel.y.high; };
  const bool holds_all = std::ranges::none_of(
      panel.lines, [&](const Line& line) { return std::ranges::any_of(line.y, leaves); });
  if (highest_mark > 0)
    panel.y.high = std::clamp(panel.y.high, highest_mark, room_above_marks * highest_mark);
  return holds_all;
}

Range range_of_rows(const Panel& panel) {
  Curve all;
  for (const Row& row : panel.rows)
    std::ranges::copy_if(row.values, std::back_inserter(all),
                         [](double v) { return !std::isnan(v); });
  Range range;
  const auto outliers = static_cast<long>(all.size() / values_for_each_outlier);
  for (const long place : {outliers, std::ssize(all) - 1 - outliers}) {
    if (all.empty()) break;
    std::ranges::nth_element(all, all.begin() + place);
    include(range, all[place]);
  }
  return with_guides(range, panel);
}

bool passes_its_colours(const Panel& panel) {
  return std::ranges::any_of(panel.rows, [&](const Row& row) {
    return std::ranges::any_of(row.values, [&](double value) { return value > panel.y.high; });
  });
}

std::vector<Panel> split_lines(const Panel& panel) {
  const auto height = [&](const Line& line) {
    Range range;
    for (const double y : line.y) include(range, y);
    range = with_guides(range, panel);
    return range.high - range.low;
  };
  const double most = most_shrinking * height(*std::ranges::min_element(panel.lines, {}, loudness));
  std::vector<Panel> parts(2, panel);
  std::erase_if(parts[0].lines, [&](const Line& line) { return height(line) > most; });
  std::erase_if(parts[1].lines, [&](const Line& line) { return height(line) <= most; });
  if (parts[1].lines.empty()) parts.pop_back();
  return parts;
}

std::vector<Panel> split_bars(const Panel& panel) {
  std::vector<Panel> panels;
  // These are the least width and the least height that any distribution of a panel needs.
  std::vector<std::pair<double, double>> smallest;
  for (const Line& line : panel.lines) {
    const auto first = std::ranges::find_if(line.y, [](double y) { return y > 0; });
    const Range x{std::max(static_cast<double>(first - line.y.begin()) - 1.6, -0.6),
                  static_cast<double>(line.y.size()) + 0.6};
    const double top = first == line.y.end() ? 1 : std::ranges::max(line.y);
    const double width = std::max(x.high - x.low, narrowest_bar_panel);
    const auto shrinking = [&](std::size_t p) {
      const Panel& other = panels[p];
      return std::max((std::max(other.x.high, x.high) - std::min(other.x.low, x.low)) /
                          std::min(smallest[p].first, width),
                      std::max(other.y.high, top) / std::min(smallest[p].second, top));
    };
    std::size_t best = 0;
    for (std::size_t p = 1; p < panels.size(); ++p)
      best = shrinking(p) < shrinking(best) ? p : best;
    if (panels.empty() || (shrinking(best) > most_shrinking && panels.size() < max_bar_panels)) {
      best = panels.size();
      panels.emplace_back(panel).lines.clear();
      panels.back().x = x;
      smallest.emplace_back(width, top);
    }
    smallest[best] = {std::min(smallest[best].first, width), std::min(smallest[best].second, top)};
    panels[best].lines.push_back(line);
    for (const double end : {x.low, x.high}) include(panels[best].x, end);
    include(panels[best].y, top);
  }
  return panels;
}

}  // namespace gofr
