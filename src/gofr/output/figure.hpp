// A figure of line plots, one above the other, and how it is drawn as SVG.
#pragma once

#include <string>
#include <vector>

namespace gofr {

struct Line {
  std::vector<double> x;
  std::vector<double> y;
  /// Half the height of the band around it. Empty or NaN for none.
  std::vector<double> error;
  /// Its place in the legend, which gives its colour.
  std::size_t series = 0;
  /// Thin and dotted, for what only accompanies the series.
  bool faint = false;
  /// Where a dot marks a point of interest.
  std::vector<std::pair<double, double>> marks;
};

struct Panel {
  /// A label is a symbol, which is set in italics, and perhaps a unit. A panel without an x symbol
  /// shares the axis of the next.
  std::string x_symbol;
  std::string x_unit;
  std::string y_symbol;
  /// In pixels.
  double height = 0;
  double x_low = 0;
  double x_high = 0;
  /// Lines are clipped to about this range.
  double y_low = 0;
  double y_high = 0;
  /// The values of y that get a guide line.
  std::vector<double> guides;
  std::vector<Line> lines;
};

/// All its text must be printable.
struct Figure {
  std::string title;
  /// For tools that read the file; it is not drawn.
  std::vector<std::string> description;
  std::vector<Panel> panels;
  std::vector<std::string> legend;
  std::vector<std::string> caption;
};

std::string draw_svg(const Figure& figure);

}  // namespace gofr
