// A figure of plots, one above the other, and how it is drawn as SVG.
#pragma once

#include "gofr/analysis/report/report.hpp"

namespace gofr {

/// The series whose colour is black.
inline constexpr std::size_t black_series = 6;

struct Line {
  enum class Style : std::uint8_t {
    curve,
    /// A thin, dotted line, which only accompanies its series.
    faint,
    /// A bar at each x, which is a whole number.
    bars,
  };

  std::vector<double> x;
  /// NaN leaves a gap.
  std::vector<double> y;
  /// Half the height of the band around the line. Where it is empty or NaN, there is no band.
  std::vector<double> error;
  /// Its place in the legend, which gives its colour.
  std::size_t series = 0;
  Style style = Style::curve;
  std::string name;
  /// A point of interest, which gets a dot.
  std::optional<std::pair<double, double>> mark;
  /// How far chance alone may have moved each point, or NaN. It decides the panel's range.
  std::vector<double> noise;
};

struct Range {
  double low = 0;
  double high = 0;

  bool operator==(const Range&) const = default;
};

/// A heat map's row, whose values are evenly spread over the x range.
struct Row {
  std::string name;
  std::vector<double> values;
};

/// A panel has lines or rows. It shares the x axis of the next if their labels and ranges agree.
struct Panel {
  /// The SVG group gets this as its class, for tools that read the file.
  std::string name;
  std::string title;
  Label x_label;
  Label y_label;
  /// The height is in pixels.
  double height = 0;
  Range x;
  /// Lines are clipped to about this range, and a heat map's colours span it.
  Range y;
  /// The values of y that get a guide line.
  std::vector<double> guides;
  std::vector<Line> lines;
  std::vector<Row> rows;
  /// What x = 0, 1, 2 … stand for, if not for themselves.
  std::vector<std::string> x_names;
  /// Whether the names of its lines stand above it.
  bool has_legend = true;
};

/// All its text must be printable.
struct Figure {
  std::string title;
  /// The description is for tools that read the file, and is not drawn.
  std::vector<std::string> description;
  std::vector<Panel> panels;
  std::vector<std::string> caption;
};

/// The SVG keeps to SVG Tiny, which is all that Qt draws. That has no clipping, so lines are cut
/// here.
std::string draw_svg(const Figure& figure);

}  // namespace gofr
