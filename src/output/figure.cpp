#include "gofr/output/figure.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <iterator>
#include <optional>
#include <span>

#include "gofr/core/lists.hpp"
#include "gofr/output/text.hpp"

namespace gofr {
namespace {

// These lengths are in pixels.
constexpr double least_left = 84;
constexpr double plot_width = 680;
constexpr double margin = 22;
constexpr double axis_room = 72;
constexpr double label_room = 46;
constexpr double legend_step = 22;
constexpr double caption_step = 19;
constexpr double title_room = 16;
// This is generous for a sans-serif font of 16 pixels, since the viewer chooses the font.
constexpr double character_width = 9.2;

// Okabe and Ito's colours for colour-blind viewers, less their yellow, and three more.
constexpr std::array colours{"#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00",
                             "#56b4e9", "#222222", "#7b3294", "#8c510a", "#8a8a8a"};
constexpr std::array dashes{"none", "9 4", "12 4 3 4", "4 4"};

const char* colour(std::size_t series) {
  return colours[series % colours.size()];
}

constexpr int shades = 40;

/// Shades go from light to dark, through Brewer's yellow, green and blue. One more is for NaN.
std::string shade_colour(int shade) {
  constexpr auto stops = std::to_array<std::array<double, 3>>(
      {{255, 255, 217}, {199, 233, 180}, {65, 182, 196}, {34, 94, 168}, {8, 29, 88}});
  if (shade == shades) return "#d9d9d9";
  const double place = (shade + 0.5) / shades * (stops.size() - 1);
  const auto stop = static_cast<std::size_t>(place);
  std::string text = "#";
  for (std::size_t c = 0; c < 3; ++c) {
    const double level = std::lerp(stops[stop][c], stops[stop + 1][c], place - std::floor(place));
    text += fmt::format("{:02x}", std::lround(level));
  }
  return text;
}

std::string stroke(std::size_t series, bool faint = false) {
  return fmt::format(R"(fill="none" stroke="{}" stroke-width="{}" stroke-dasharray="{}")",
                     colour(series), faint ? 1.3 : 2.2,
                     faint ? "2 3" : dashes[series / colours.size() % dashes.size()]);
}

std::string escaped(std::string_view text) {
  std::string xml;
  for (const char c : text) {
    const bool special = c == '<' || c == '>' || c == '&';
    xml += special ? fmt::format("&#{};", static_cast<int>(c)) : std::string(1, c);
  }
  return xml;
}

std::string label_text(const Label& label) {
  const std::string unit = label.unit.empty() ? "" : escaped(" (" + label.unit + ")");
  if (label.symbol.empty()) return escaped(label.words) + unit;
  return fmt::format(R"(<tspan font-style="italic">{}</tspan>{})", escaped(label.symbol), unit);
}

double widest(std::span<const std::string> lines) {
  std::size_t most = 0;
  for (const std::string& line : lines) most = std::max(most, characters(line).size());
  return static_cast<double>(most) * character_width;
}

/// Maps values to pixels.
struct Axis {
  double low;
  double high;
  double from;
  double to;

  /// What lies outside goes to the nearer end.
  [[nodiscard]] double operator()(double value) const {
    return from + (to - from) * std::clamp((value - low) / (high - low), 0.0, 1.0);
  }

  [[nodiscard]] bool holds(double value) const { return value >= low && value <= high; }

  /// Returns round values that are at least `spacing` pixels and `finest` apart.
  [[nodiscard]] std::vector<double> ticks(double spacing, double finest = 0) const {
    const double least = std::max(finest, (high - low) * spacing / std::abs(to - from));
    const double power = std::pow(10, std::floor(std::log10(least)));
    double step = 10 * power;
    for (const double factor : {5, 2, 1}) step = factor * power >= least ? factor * power : step;
    std::vector<double> values;
    const long last = std::lround(std::floor(high / step + 1e-9));
    for (long k = std::lround(std::ceil(low / step - 1e-9)); k <= last; ++k) {
      values.push_back(static_cast<double>(k) * step);
    }
    return values;
  }
};

/// Returns the stretches without NaN. Each has the lowest and the highest point in each pixel, so
/// that a million bins keep their spikes.
std::vector<std::vector<std::size_t>> visible_points(const Line& line) {
  const std::size_t size = line.y.size();
  const std::size_t stride = size / static_cast<std::size_t>(plot_width) + 1;
  std::vector<std::vector<std::size_t>> stretches(1);
  for (std::size_t first = 0; first < size; first += stride) {
    std::optional<std::size_t> low;
    std::size_t high = 0;
    for (std::size_t k = first; k < std::min(first + stride, size); ++k) {
      if (std::isnan(line.y[k])) continue;
      if (!low || line.y[k] >= line.y[high]) high = k;
      if (!low || line.y[k] < line.y[*low]) low = k;
    }
    if (low) stretches.back().push_back(std::min(*low, high));
    if (low && *low != high) stretches.back().push_back(std::max(*low, high));
    if (!low && !stretches.back().empty()) stretches.emplace_back();
  }
  if (stretches.back().empty()) stretches.pop_back();
  return stretches;
}

using Points = std::vector<std::pair<double, double>>;

/// Returns the points within the axis, and one more wherever the line crosses an end of it.
Points with_crossings(const Points& points, const Axis& axis) {
  Points all;
  for (std::size_t k = 0; k < points.size(); ++k) {
    const auto [x, y] = points[k];
    const auto [last_x, last_y] = points[k > 0 ? k - 1 : 0];
    const bool rises = y > last_y;
    for (const double end : {rises ? axis.low : axis.high, rises ? axis.high : axis.low}) {
      if (std::min(y, last_y) >= end || std::max(y, last_y) <= end) continue;
      all.emplace_back(std::lerp(last_x, x, (end - last_y) / (y - last_y)), end);
    }
    if (axis.holds(y)) all.emplace_back(x, y);
  }
  return all;
}

/// Pools the values into at most `most` columns, and returns the shade of each column's mean.
std::vector<int> shades_of(const std::vector<double>& values, Range range, std::size_t most) {
  std::vector<int> found(std::min(values.size(), most));
  for (std::size_t c = 0; c < found.size(); ++c) {
    double sum = 0;
    int count = 0;
    for (auto k = c * values.size() / found.size(); k < (c + 1) * values.size() / found.size();
         ++k) {
      if (std::isnan(values[k])) continue;
      sum += values[k];
      ++count;
    }
    const Axis scale{range.low, range.high, 0, shades - 0.5};
    found[c] = count == 0 ? shades : static_cast<int>(scale(sum / count));
  }
  return found;
}

Axis y_axis_of(const Panel& panel, double top) {
  const double room = panel.rows.empty() ? 0.05 * (panel.y.high - panel.y.low) : 0;
  return {panel.y.low == 0 ? 0 : panel.y.low - room, panel.y.high + room, top + panel.height, top};
}

/// Returns the width of the longest number on a panel's y axis or colour bar.
double tick_room(const Panel& panel) {
  const auto text = [](double tick) { return fmt::format("{:g}", tick); };
  return widest(transformed(y_axis_of(panel, 0).ticks(32), text));
}

/// The noisiest curves go underneath, where they hide no others.
std::vector<const Line*> in_drawing_order(const Panel& panel) {
  std::vector lines = transformed(panel.lines, [](const Line& line) { return &line; });
  std::ranges::sort(lines, {}, [](const Line* line) {
    double noise = 0;
    for (const double error : line->error) noise += std::fmax(error, 0);
    return std::tuple(line->style != Line::Style::faint, -noise, line->series);
  });
  return lines;
}

class Canvas {
 public:
  /// All panels start at `left`.
  explicit Canvas(double left) : left_(left) {}

  template <class... Arguments>
  void add(fmt::format_string<Arguments...> format, Arguments&&... arguments) {
    fmt::format_to(std::back_inserter(svg_), format, std::forward<Arguments>(arguments)...);
  }

  /// `attributes` follow the place, and `xml` is escaped already.
  void text(double x, double y, std::string_view attributes, std::string_view xml) {
    add("<text x=\"{:.1f}\" y=\"{:.1f}\"{}>{}</text>\n", x, y, attributes, xml);
  }

  void panel(const Panel& panel, double top, bool shares_x) {
    x_ = {panel.x.low, panel.x.high, left_, left_ + plot_width};
    y_ = y_axis_of(panel, top);
    add("<g class=\"{}\" stroke-linejoin=\"round\">\n", panel.name);
    if (!panel.title.empty()) text(left_, top - 7, "", escaped(panel.title));
    x_axis(panel, shares_x);
    if (panel.rows.empty()) {
      plot(panel);
    } else {
      heat_map(panel);
      colour_bar(panel);
    }
    add("<rect x=\"{}\" y=\"{}\" width=\"{}\" height=\"{}\" fill=\"none\" stroke=\"#222\" "
        "stroke-width=\"1.2\"/>\n</g>\n",
        left_, top, plot_width, panel.height);
  }

  /// Sets the lines' names in rows as wide as the panel, and returns the height that they take.
  double legend(const Panel& panel, double top) {
    double x = 0;
    double y = 0;
    for (const Line& line : panel.lines) {
      if (line.style == Line::Style::faint) continue;
      const double width = 50 + 0.92 * widest({&line.name, 1});
      if (x > 0 && x + width > plot_width + margin) {
        x = 0;
        y += legend_step;
      }
      add("<path d=\"M{} {}h28\" {}/>", left_ + x, top + y + 4, stroke(line.series));
      text(left_ + x + 34, top + y + 9, R"( font-size="14")", escaped(line.name));
      right_ = std::max(right_, left_ + x + width - margin);
      x += width;
    }
    return y + legend_step;
  }

  /// Returns how far the drawing reaches.
  [[nodiscard]] double right() const { return right_; }
  [[nodiscard]] const std::string& svg() const { return svg_; }

 private:
  static constexpr const char* centred = R"( text-anchor="middle")";

  void x_axis(const Panel& panel, bool shared) {
    const bool is_whole = !panel.x_label.words.empty();
    for (const double tick :
         x_.ticks(std::max(60.0, widest(panel.x_names) + 10), is_whole ? 1 : 0)) {
      add("<path d=\"M{:.2f} {}V{}\" stroke=\"#ececec\"/>", x_(tick), y_.from, y_.to);
      add("<path d=\"M{:.2f} {}v5\" stroke=\"#222\"/>\n", x_(tick), y_.from);
      if (shared) continue;
      text(x_(tick), y_.from + 22, centred,
           panel.x_names.empty() ? fmt::format("{:g}", tick)
                                 : escaped(panel.x_names.at(std::lround(tick))));
    }
    if (shared) return;
    text(left_ + plot_width / 2, y_.from + 50, R"( text-anchor="middle" font-size="20")",
         label_text(panel.x_label));
  }

  void upright_label(const Label& label, double x) {
    add("<text transform=\"translate({} {}) rotate(-90)\"{} font-size=\"20\">{}</text>\n", x,
        (y_.from + y_.to) / 2, centred, label_text(label));
  }

  void plot(const Panel& panel) {
    for (const double tick : y_.ticks(32)) {
      add("<path d=\"M{} {:.2f}h{}\" stroke=\"#ececec\"/>", left_, y_(tick), plot_width);
      text(left_ - 8, y_(tick) + 5, R"( text-anchor="end")", fmt::format("{:g}", tick));
    }
    upright_label(panel.y_label, 24);
    for (const double guide : panel.guides) {
      if (y_.holds(guide))
        add("<path d=\"M{} {:.2f}h{}\" stroke=\"#999\"/>\n", left_, y_(guide), plot_width);
    }
    const std::vector<const Line*> lines = in_drawing_order(panel);
    for (const Line* line : lines) band(*line);
    for (const Line* line : lines)
      line->style == Line::Style::bars ? bars(*line, panel) : curve(*line);
  }

  void band(const Line& line) {
    if (line.error.empty()) return;
    for (std::vector<std::size_t>& points : visible_points(line)) {
      if (std::ranges::any_of(points, [&](auto k) { return std::isnan(line.error[k]); })) continue;
      add(R"(<polygon fill="{}" fill-opacity="0.25" points=")", colour(line.series));
      for (const double side : {1, -1}) {
        for (const std::size_t k : points) point(line.x[k], line.y[k] + side * line.error[k]);
        std::ranges::reverse(points);
      }
      add("\"/>\n");
    }
  }

  void curve(const Line& line) {
    for (const std::vector<std::size_t>& stretch : visible_points(line)) {
      Points points;
      for (const std::size_t k : stretch) points.emplace_back(line.x[k], line.y[k]);
      points = with_crossings(points, y_);
      if (points.size() == 1) dot(points[0], 2, line.series);
      if (points.size() < 2) continue;
      add(R"(<polyline {} points=")", stroke(line.series, line.style == Line::Style::faint));
      for (const auto& [x, y] : points) point(x, y);
      add("\"/>\n");
    }
    if (line.mark) dot(*line.mark, 5, line.series);
  }

  void dot(std::pair<double, double> at, double radius, std::size_t series) {
    add("<circle cx=\"{:.2f}\" cy=\"{:.2f}\" r=\"{}\" fill=\"{}\" stroke=\"#fff\"/>\n",
        x_(at.first), y_(at.second), radius, colour(series));
  }

  /// The bars of a panel's lines stand side by side.
  void bars(const Line& line, const Panel& panel) {
    const double width = 0.8 / static_cast<double>(panel.lines.size());
    add(R"(<path fill="{}" d=")", colour(line.series));
    for (std::size_t k = 0; k < line.x.size(); ++k) {
      const double from = line.x[k] - 0.4 + width * static_cast<double>(&line - panel.lines.data());
      if (line.y[k] > 0) box(x_(from), y_(0), x_(from + width), y_(line.y[k]));
    }
    add("\"/>\n");
  }

  void heat_map(const Panel& panel) {
    // Whole pixels leave no seams.
    const auto place = [](double from, double to, std::size_t k, std::size_t count) {
      return std::lround(std::lerp(from, to, static_cast<double>(k) / static_cast<double>(count)));
    };
    std::array<std::string, shades + 1> paths;
    const std::size_t rows = panel.rows.size();
    const auto named = static_cast<std::size_t>(18 * static_cast<double>(rows) / panel.height) + 1;
    for (std::size_t i = 0; i < rows; ++i) {
      const long top = place(y_.to, y_.from, i, rows);
      const long bottom = place(y_.to, y_.from, i + 1, rows);
      const std::vector<int> row =
          shades_of(panel.rows[i].values, panel.y, static_cast<std::size_t>(plot_width) / 3);
      for (std::size_t first = 0, end = 0; first < row.size(); first = end) {
        while (end < row.size() && row[end] == row[first]) ++end;
        paths[row[first]] +=
            fmt::format("M{0} {1}H{2}V{3}H{0}z", place(x_.from, x_.to, first, row.size()), top,
                        place(x_.from, x_.to, end, row.size()), bottom);
      }
      if (i % named != 0) continue;
      text(left_ - 6, static_cast<double>(top + bottom) / 2 + 4,
           R"( text-anchor="end" font-size="13")", escaped(panel.rows[i].name));
    }
    for (int shade = 0; shade <= shades; ++shade) {
      if (paths[shade].empty()) continue;
      add("<path fill=\"{}\" shape-rendering=\"crispEdges\" d=\"{}\"/>\n", shade_colour(shade),
          paths[shade]);
    }
  }

  void colour_bar(const Panel& panel) {
    const double bar = left_ + plot_width + 28;
    // Each shade covers the end of the one before.
    for (int shade = 0; shade < shades; ++shade) {
      add(R"(<path fill="{}" d=")", shade_colour(shade));
      box(bar, y_.from - panel.height * shade / shades, bar + 18, y_.to);
      add("\"/>\n");
    }
    for (const double tick : y_.ticks(32))
      text(bar + 24, y_(tick) + 5, "", fmt::format("{:g}", tick));
    const double label = bar + label_room + tick_room(panel) + 4;
    upright_label(panel.y_label, label);
    right_ = std::max(right_, label);
  }

  void box(double x, double y, double other_x, double other_y) {
    add("M{0:.1f} {1:.1f}H{2:.1f}V{3:.1f}H{0:.1f}z", x, y, other_x, other_y);
  }

  void point(double x, double y) { add("{:.1f},{:.1f} ", x_(x), y_(y)); }

  double left_;
  double right_ = left_ + plot_width;
  std::string svg_;
  Axis x_{};
  Axis y_{};
};

}  // namespace

std::string draw_svg(const Figure& figure) {
  double left = least_left;
  for (const Panel& panel : figure.panels) {
    if (panel.rows.empty()) left = std::max(left, std::ceil(label_room + tick_room(panel)));
  }
  Canvas canvas(left);
  double y = margin;
  double widest_text = 0.75 * widest(figure.caption);
  for (std::size_t p = 0; p < figure.panels.size(); ++p) {
    const Panel& panel = figure.panels[p];
    const Panel& next = figure.panels[std::min(p + 1, figure.panels.size() - 1)];
    const bool shares_x = &next != &panel && next.x_label == panel.x_label && next.x == panel.x;
    if (panel.has_legend && !panel.lines.empty()) y += canvas.legend(panel, y);
    if (!panel.title.empty()) y += title_room;
    canvas.panel(panel, y, shares_x);
    widest_text = std::max(widest_text, widest({&panel.title, 1}));
    y += panel.height + (shares_x ? margin : axis_room);
  }
  const double right = std::max(canvas.right(), left + widest_text);
  for (const std::string& line : figure.caption) {
    y += caption_step;
    canvas.text(left, y, R"( font-size="13" fill="#555")", escaped(line));
  }
  return fmt::format(
      "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n"
      "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"{0}\" height=\"{1}\" "
      "viewBox=\"0 0 {0} {1}\" font-family=\"Helvetica, Arial, sans-serif\" font-size=\"16\" "
      "fill=\"#222\">\n<title>{2}</title>\n<desc>{3}</desc>\n"
      "<rect width=\"{0}\" height=\"{1}\" fill=\"#fff\"/>\n{4}</svg>\n",
      std::ceil(right) + margin, y + margin, escaped(figure.title),
      escaped(join_texts(figure.description, "\n")), canvas.svg());
}

}  // namespace gofr
