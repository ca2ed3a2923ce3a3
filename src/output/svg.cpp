// The figure of a result: the curves that its options ask for, or those that are named.

#include "gofr/output/caption.hpp"
#include "gofr/output/panels.hpp"
#include "gofr/output/text.hpp"
#include "gofr/output/writers.hpp"

namespace gofr {
namespace {

constexpr std::size_t longest_caption = 110;
constexpr std::size_t longest_description = 1000;

/// Joins the items, and starts a new line where one would be too long.
void add_lines(Texts& lines, const Texts& items, const std::string& separator) {
  lines.emplace_back();
  for (const std::string& item : items) {
    if (!lines.back().empty()) lines.back() += separator;
    if (lines.back().size() + item.size() > longest_caption && !lines.back().empty())
      lines.emplace_back();
    lines.back() += shortened(item, longest_caption);
  }
}

}  // namespace

std::string format_svg(const Result& result, const Texts& names) {
  auto [panels, notes] = panels_of(result, names);
  Figure figure{"Radial distribution function", describe_result(result), std::move(panels)};
  figure.description.resize(std::min(figure.description.size(), longest_description));
  Texts options = describe_options(result);
  options.insert(options.begin(), describe_frames(result));
  add_lines(figure.caption, options, "; ");
  add_lines(figure.caption, notes, ". ");
  figure.caption.back() += '.';
  return draw_svg(figure);
}

void write_svg(const Result& result, Sink& sink) {
  sink << format_svg(result);
}

}  // namespace gofr
