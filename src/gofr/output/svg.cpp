// Chooses what the figure of a result shows: g(r) above n(r), and S(q) if it was asked for.
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <numeric>

#include "gofr/curves/shell.hpp"
#include "gofr/output/caption.hpp"
#include "gofr/output/figure.hpp"
#include "gofr/output/writers.hpp"

namespace gofr {
namespace {

// As many as there are line styles.
constexpr std::size_t max_curves = 40;
constexpr std::size_t longest_name = 32;

// n grows as r³, so its panel ends at this multiple of the fullest first shell.
constexpr double shells_of_room = 2.5;

void add(Panel& panel, std::size_t series, const Curve& x, const Estimate& y) {
  for (std::size_t k = 0; k < x.size(); ++k) {
    panel.y_low = std::min(panel.y_low, y.value[k]);
    panel.y_high = std::max(panel.y_high, y.value[k] + std::fmax(y.error[k], 0));
  }
  panel.lines.push_back({x, y.value, y.error, series});
}

std::vector<std::string> caption_of(const Result& result, bool has_shells) {
  std::string key = "No error bands from one block";
  if (const auto blocks = std::ranges::count_if(
          result.blocks, [](const Block& block) { return !block.done.empty(); });
      blocks > 1) {
    key = fmt::format("Bands: ± one standard error, from {} blocks", blocks);
  }
  if (has_shells) key += ". Dots: first minimum";
  if (result.spec.exclude.any()) key += ". Dotted: excluded pairs";
  if (result.rdfs.size() > max_curves) {
    key += fmt::format(". The first {} of {} RDFs", max_curves, result.rdfs.size());
  }
  return {fmt::format("{}; {}", describe_frames(result), fmt::join(describe_options(result), "; ")),
          key + "."};
}

}  // namespace

std::string format_svg(const Result& result) {
  const Geometry geometry = result.geometry();
  const std::string unit = printable(result.length_unit);
  const Curve centres = geometry.centres();
  Curve edges = geometry.edges();
  edges.erase(edges.begin());
  const Curve q = wave_numbers(geometry);
  const auto reported = [&](const Estimate& y) {
    return Estimate{geometry.reported(y.value), geometry.reported(y.error)};
  };
  Panel g{"", "", "g(r)", 340, result.spec.rmin, edges.back(), 0, 1, {1}};
  Panel n{"r", unit, "n(r)", 170, result.spec.rmin, edges.back(), 0, 1e-6};
  Panel s{"q", "1/" + unit, "S(q)", 200, 0, q.back(), 0, 1, {0, 1}};

  Figure figure{"Radial distribution function", describe_result(result)};
  double fullest_shell = 0;
  figure.legend = legends(result, std::min(result.rdfs.size(), max_curves), longest_name);
  for (std::size_t i = 0; i < figure.legend.size(); ++i) {
    const Curves curves = derive_curves(result, i);
    // Bonds make spikes that would flatten all else, so they do not set the scale.
    if (!curves.g_excluded.empty())
      g.lines.push_back({centres, geometry.reported(curves.g_excluded), {}, i, true});
    add(g, i, centres, reported(curves.g));
    add(n, i, edges, reported(curves.n));
    if (result.spec.structure_factor) add(s, i, q, curves.structure_factor);
    if (const std::optional<Shell> shell = first_shell(curves, geometry)) {
      n.lines.back().marks.emplace_back(shell->minimum_r, shell->coordination);
      fullest_shell = std::max(fullest_shell, shell->coordination);
    }
  }
  // The noisiest curves go underneath, where they hide no others.
  std::ranges::sort(g.lines, {}, [](const Line& line) {
    const double noise = std::fmax(std::reduce(line.error.begin(), line.error.end()), 0);
    return std::tuple(!line.faint, -noise, line.series);
  });
  if (fullest_shell > 0) n.y_high = std::min(n.y_high, shells_of_room * fullest_shell);
  figure.panels.push_back(std::move(g));
  figure.panels.push_back(std::move(n));
  if (result.spec.structure_factor) figure.panels.push_back(std::move(s));
  figure.caption = caption_of(result, fullest_shell > 0);
  return draw_svg(figure);
}

}  // namespace gofr
