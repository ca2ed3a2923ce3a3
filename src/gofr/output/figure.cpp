#include "gofr/output/figure.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <iterator>

#include "gofr/output/caption.hpp"

namespace gofr {
namespace {

// In pixels.
constexpr double left = 84;
constexpr double plot_width = 680;
constexpr double margin = 22;
constexpr double axis_room = 66;
constexpr double legend_left = left + plot_width + 28;
constexpr double legend_step = 26;
constexpr double caption_step = 19;
// Generous for a sans-serif font of 16 pixels, as the viewer chooses the font.
constexpr double character_width = 9.2;

// Okabe and Ito's colours for colour-blind viewers, less their yellow, and three more.
constexpr std::array colours{"#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00",
                             "#56b4e9", "#222222", "#7b3294", "#8c510a", "#8a8a8a"};
constexpr std::array dashes{"none", "9 4", "12 4 3 4", "4 4"};

const char* colour(std::size_t series) {
  return colours[series % colours.size()];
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

/// Maps values to pixels.
struct Axis {
  double low;
  double high;
  double from;
  double to;

  [[nodiscard]] double operator()(double value) const {
    // Far outside the panel, a line's slope no longer shows, and some viewers overflow.
    return from + (to - from) * std::clamp((value - low) / (high - low), -20.0, 20.0);
  }

  /// Multiples of 1, 2 or 5 times a power of ten, at least `spacing` pixels apart.
  [[nodiscard]] std::vector<double> ticks(double spacing) const {
    const double least = (high - low) * spacing / std::abs(to - from);
    const double power = std::pow(10, std::floor(std::log10(least)));
    double step = 10 * power;
    for (const double factor : {5, 2, 1}) step = factor * power >= least ? factor * power : step;
    std::vector<double> values;
    const long last = std::lround(std::floor(high / step + 1e-9));
    for (long k = std::lround(std::ceil(low / step)); k <= last; ++k) {
      values.push_back(static_cast<double>(k) * step);
    }
    return values;
  }
};

/// The lowest and the highest point in each pixel, so that a million bins keep their spikes.
std::vector<std::size_t> visible_points(const Line& line) {
  const std::size_t size = line.y.size();
  const std::size_t stride = size / static_cast<std::size_t>(plot_width) + 1;
  std::vector<std::size_t> points;
  for (std::size_t first = 0; first < size; first += stride) {
    const auto begin = line.y.begin();
    const auto [low, high] =
        std::minmax_element(begin + static_cast<long>(first),
                            begin + static_cast<long>(std::min(first + stride, size)));
    points.push_back(std::min(low, high) - begin);
    if (low != high) points.push_back(std::max(low, high) - begin);
  }
  return points;
}

class Canvas {
 public:
  template <class... Arguments>
  void add(fmt::format_string<Arguments...> format, Arguments&&... arguments) {
    fmt::format_to(std::back_inserter(svg_), format, std::forward<Arguments>(arguments)...);
  }

  void panel(const Panel& panel, double top, std::size_t number) {
    const double room = 0.05 * (panel.y_high - panel.y_low);
    x_ = {panel.x_low, panel.x_high, left, left + plot_width};
    y_ = {panel.y_low < 0 ? panel.y_low - room : 0, panel.y_high + room, top + panel.height, top};
    const std::string box =
        fmt::format(R"(x="{}" y="{}" width="{}" height="{}")", left, top, plot_width, panel.height);
    axes(panel);
    add("<clipPath id=\"panel{}\"><rect {}/></clipPath>\n", number, box);
    add("<g clip-path=\"url(#panel{})\" stroke-linejoin=\"round\">\n", number);
    for (const double guide : panel.guides) {
      add("<path d=\"M{} {:.2f}h{}\" stroke=\"#999\"/>\n", left, y_(guide), plot_width);
    }
    for (const Line& line : panel.lines) band(line);
    for (const Line& line : panel.lines) curve(line);
    add("</g>\n<rect {} fill=\"none\" stroke=\"#222\" stroke-width=\"1.2\"/>\n", box);
  }

  void legend(const std::vector<std::string>& labels) {
    for (std::size_t i = 0; i < labels.size(); ++i) {
      const double y = margin + 12 + legend_step * static_cast<double>(i);
      add("<path d=\"M{} {}h34\" {}/>", legend_left, y, stroke(i));
      add("<text x=\"{}\" y=\"{}\">{}</text>\n", legend_left + 42, y + 5, escaped(labels[i]));
    }
  }

  [[nodiscard]] const std::string& svg() const { return svg_; }

 private:
  void axes(const Panel& panel) {
    for (const double tick : x_.ticks(60)) {
      add("<path d=\"M{:.2f} {}V{}\" stroke=\"#ececec\"/>\n", x_(tick), y_.from, y_.to);
      if (panel.x_symbol.empty()) continue;
      add("<text x=\"{:.2f}\" y=\"{}\" text-anchor=\"middle\">{:g}</text>\n", x_(tick),
          y_.from + 22, tick);
    }
    for (const double tick : y_.ticks(32)) {
      add("<path d=\"M{} {:.2f}h{}\" stroke=\"#ececec\"/>", left, y_(tick), plot_width);
      add("<text x=\"{}\" y=\"{:.2f}\" text-anchor=\"end\">{:g}</text>\n", left - 8, y_(tick) + 5,
          tick);
    }
    add("<text transform=\"translate(24 {}) rotate(-90)\" text-anchor=\"middle\" font-size=\"20\" "
        "font-style=\"italic\">{}</text>\n",
        (y_.from + y_.to) / 2, escaped(panel.y_symbol));
    if (panel.x_symbol.empty()) return;
    add("<text x=\"{}\" y=\"{}\" text-anchor=\"middle\" font-size=\"20\">"
        "<tspan font-style=\"italic\">{}</tspan> ({})</text>\n",
        left + plot_width / 2, y_.from + 50, escaped(panel.x_symbol), escaped(panel.x_unit));
  }

  void band(const Line& line) {
    if (line.error.empty() || std::isnan(line.error.front())) return;
    std::vector<std::size_t> points = visible_points(line);
    add(R"(<polygon fill="{}" fill-opacity="0.25" points=")", colour(line.series));
    for (const double side : {1, -1}) {
      for (const std::size_t k : points) point(line.x[k], line.y[k] + side * line.error[k]);
      std::ranges::reverse(points);
    }
    add("\"/>\n");
  }

  void curve(const Line& line) {
    add(R"(<polyline {} points=")", stroke(line.series, line.faint));
    for (const std::size_t k : visible_points(line)) point(line.x[k], line.y[k]);
    add("\"/>\n");
    for (const auto& [x, y] : line.marks) {
      add("<circle cx=\"{:.2f}\" cy=\"{:.2f}\" r=\"5\" fill=\"{}\" stroke=\"#fff\"/>\n", x_(x),
          y_(y), colour(line.series));
    }
  }

  void point(double x, double y) { add("{:.1f},{:.1f} ", x_(x), y_(y)); }

  std::string svg_;
  Axis x_{};
  Axis y_{};
};

double widest(const std::vector<std::string>& lines) {
  std::size_t most = 0;
  for (const std::string& line : lines) most = std::max(most, characters(line).size());
  return static_cast<double>(most) * character_width;
}

}  // namespace

std::string draw_svg(const Figure& figure) {
  Canvas canvas;
  double y = margin;
  for (std::size_t p = 0; p < figure.panels.size(); ++p) {
    const Panel& panel = figure.panels[p];
    canvas.panel(panel, y, p);
    y += panel.height + (panel.x_symbol.empty() ? margin : axis_room);
  }
  canvas.legend(figure.legend);
  y = std::max(y, margin + legend_step * static_cast<double>(figure.legend.size()));
  for (const std::string& line : figure.caption) {
    y += caption_step;
    canvas.add("<text x=\"{}\" y=\"{}\" font-size=\"13\" fill=\"#555\">{}</text>\n", left, y,
               escaped(line));
  }
  const double width = std::ceil(
      std::max(legend_left + 42 + widest(figure.legend), left + 0.75 * widest(figure.caption)));
  return fmt::format(
      "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n"
      "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"{0}\" height=\"{1}\" "
      "viewBox=\"0 0 {0} {1}\" font-family=\"Helvetica, Arial, sans-serif\" font-size=\"16\" "
      "fill=\"#222\">\n<title>{2}</title>\n<desc>{3}</desc>\n"
      "<rect width=\"{0}\" height=\"{1}\" fill=\"#fff\"/>\n{4}</svg>\n",
      width + margin, y + margin, escaped(figure.title),
      escaped(fmt::format("{}", fmt::join(figure.description, "\n"))), canvas.svg());
}

}  // namespace gofr
