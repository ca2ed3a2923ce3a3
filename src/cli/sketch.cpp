// A small plot of g(r) in text, for a terminal.

#include "gofr/analysis/measures/reports.hpp"
#include "gofr/output/names.hpp"
#include "summary.hpp"

namespace gofr::cli {
namespace {

constexpr std::size_t width = 70;
constexpr int height = 12;
constexpr std::array<const char*, 9> eighths{" ", "▁", "▂", "▃", "▄", "▅", "▆", "▇", "█"};

/// Each column has the highest of its bins, so that a narrow peak keeps its height.
Curve column_heights(const Curve& g) {
  Curve heights(width);
  for (std::size_t x = 0; x < width; ++x) {
    const std::size_t first = x * g.size() / width;
    const std::size_t end = std::max(first + 1, (x + 1) * g.size() / width);
    for (std::size_t k = first; k < end; ++k) {
      if (std::isfinite(g[k])) heights[x] = std::max(heights[x], g[k]);
    }
  }
  return heights;
}

/// Returns the least of 0.125, 0.25, 0.5 … at which the rows reach `peak`, so that their marks are
/// round.
double row_height(double peak) {
  return std::exp2(std::ceil(std::log2(std::max(peak, 1.0) / height)));
}

}  // namespace

std::string sketch(const Result& result) {
  const Curve heights = column_heights(report_of(result, 0, {.by_q = false})["g"]);
  const double peak = std::ranges::max(heights);
  const double step = row_height(peak);

  std::string text = "g(r)";
  if (result.rdfs.size() > 1) {
    text += fmt::format(" of {}, the first of {}", rdf_name(result, 0, 45), result.rdfs.size());
  }
  text += '\n';
  for (auto row = static_cast<int>(std::ceil(std::max(peak, 1.0) / step)); row > 0; --row) {
    std::string line = row % 2 == 0 ? fmt::format("{:7.4g} ┤", row * step) : "        │";
    for (const double g : heights) {
      line += eighths[std::lround(8 * std::clamp(g / step - (row - 1), 0.0, 1.0))];
    }
    text += line.substr(0, line.find_last_not_of(' ') + 1) + '\n';
  }
  const double from = result.spec.rmin;
  const double to = *result.spec.rmax;
  return text + fmt::format("      0 └{0:─<{1}}\n         {2:<20.4g}{3:^30.4g}{4:>20}\n", "", width,
                            from, (from + to) / 2,
                            fmt::format("{:.4g} {}", to, shortened(result.length_unit, 8)));
}

}  // namespace gofr::cli
