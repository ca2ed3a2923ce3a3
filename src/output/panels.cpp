#include "gofr/output/panels.hpp"

#include <cmath>
#include <numeric>
#include <set>

#include "gofr/analysis/measures/total.hpp"
#include "gofr/core/lists.hpp"
#include "gofr/output/names.hpp"
#include "gofr/output/ranges.hpp"

namespace gofr {
namespace {

// More lines than there are colours are hard to tell apart, and fewer rows make no heat map.
constexpr std::size_t most_lines = 10;
constexpr std::size_t fewest_rows = 4;
// There are this many line styles.
constexpr std::size_t max_curves = 40;
constexpr std::size_t max_series = 6;
constexpr std::size_t max_rows = 220;
constexpr std::size_t longest_row_name = 10;

using Reports = std::vector<NamedReport>;

bool is_drawn(const Quantity& quantity) {
  return quantity.plot.shown != Shown::no;
}

const Quantity* find_plot(const Report& report, const std::string& name) {
  const auto found = std::ranges::find_if(report.quantities, [&](const Quantity& quantity) {
    return is_drawn(quantity) && (quantity.plot_name() == name || quantity.name == name);
  });
  return found == report.quantities.end() ? nullptr : &*found;
}

const Quantity& plot_of(const Report& report, const std::string& name) {
  if (const Quantity* found = find_plot(report, name)) return *found;
  if (report.needs.contains(name))
    throw UsageError("a plot of {} needs {}", name, option(report.needs.at(name)));
  throw UsageError("a plot takes one of {}, not {}", join_texts(plot_names(report), ", "),
                   quote(name));
}

/// Returns the names of the usual panels. Those along one coordinate stand together, to share it.
Texts usual_plots(const Report& report, bool as_maps) {
  Texts names;
  for (const Quantity& coordinate : report.quantities) {
    for (const Quantity& quantity : report.quantities) {
      const bool is_usual = quantity.plot.shown == Shown::always ||
                            (quantity.plot.shown == Shown::unless_heat_maps && !as_maps);
      if (is_usual && quantity.along == coordinate.name) names.push_back(quantity.plot_name());
    }
  }
  for (const Quantity& single : report.quantities) {
    if (as_maps && single.along.empty() && single.plot.shown == Shown::always)
      names.push_back(single.plot_name());
  }
  return names;
}

Label printable_label(const Label& label) {
  return {label.symbol, printable(label.unit), printable(label.words)};
}

/// A coordinate's values are evenly spaced, and the panel reaches half a step beyond them.
Panel empty_panel(const Report& report, const Quantity& quantity) {
  const Plot& plot = quantity.plot;
  Panel panel{quantity.plot_name(),
              printable(plot.title),
              {},
              printable_label(quantity.label),
              plot.height};
  panel.guides = plot.guides;
  if (const Curve x = report[quantity.along]; !x.empty()) {
    const double half_step = x.size() > 1 ? (x[1] - x[0]) / 2 : std::max(x[0], 0.5);
    panel.x = {x.front() - half_step, x.back() + half_step};
  }
  if (const Quantity* coordinate = report.find(quantity.along))
    panel.x_label = printable_label(coordinate->label);
  return panel;
}

/// Tells whether there is nothing to draw, as in the self part of two species.
bool is_blank(const Curve& values) {
  return std::ranges::all_of(values, [](double value) { return std::isnan(value); });
}

bool is_blank_panel(const Panel& panel) {
  return std::ranges::all_of(panel.lines, is_blank, &Line::y) &&
         std::ranges::all_of(panel.rows, is_blank, &Row::values);
}

Curve drawn_values(const Quantity& quantity) {
  Curve values = reals(quantity.value);
  if (quantity.plot.is_hidden) std::ranges::fill(values, NAN);
  return values;
}

Line line_of(const NamedReport& named, const Quantity& quantity, std::size_t series) {
  const Report& report = named.report;
  Line line{quantity.plot.at_edges ? report.upper_edges() : report[quantity.along],
            drawn_values(quantity), quantity.error ? reals(*quantity.error) : Curve(), series};
  line.x.resize(line.y.size());
  line.name = named.name;
  // A partial's name starts with its pair of species, unless all of the result's RDFs have that.
  if (!quantity.plot.species.empty()) {
    const bool has_pair = line.name.find("–") != std::string::npos;
    line.name.replace(
        0, has_pair ? line.name.find(", ") : 0,
        printable(shortened(quantity.plot.species, longest_legend_label)) + (has_pair ? "" : ", "));
  }
  line.mark = quantity.plot.mark;
  if (std::holds_alternative<Counts>(report.find(quantity.along)->value))
    line.style = Line::Style::bars;
  // Where there are few counts, chance alone may give more than the blocks have shown.
  line.noise = line.error.empty() ? Curve(line.y.size()) : line.error;
  const Curve counts = quantity.plot.counts.empty() ? Curve() : report[quantity.plot.counts];
  for (std::size_t k = 0; k < counts.size(); ++k)
    line.noise[k] = std::fmax(line.noise[k], line.y[k] / std::sqrt(std::max(1.0, counts[k])));
  return line;
}

/// Returns the first of `count` things that row `row` of `rows` has, and how many it has.
std::pair<std::size_t, std::size_t> share_of(std::size_t row, std::size_t rows, std::size_t count) {
  const std::size_t first = row * count / rows;
  return {first, (row + 1) * count / rows - first};
}

/// Returns the totals of the first `windows` windows, in as many stretches as there are names.
Reports totals_of(const Result& result, const Texts& names, std::size_t windows) {
  Reports totals;
  for (std::size_t row = 0; result.spec.weights && row < names.size(); ++row) {
    const auto [first, count] = share_of(row, names.size(), windows);
    totals.push_back({names[row], Report(result)});
    totals.back().report.adopt(derive_total(result, first, std::max<std::size_t>(count, 1)),
                               "total_");
  }
  return totals;
}

/// Returns a report for each RDF of a series, or for neighbours together if there are too many.
Reports rows_of(const Result& result, const std::string& axis, std::span<const std::size_t> rdfs) {
  const std::size_t count = std::min(rdfs.size(), max_rows);
  Reports rows;
  rows.reserve(count);
  for (std::size_t row = 0; row < count; ++row) {
    const auto [first, size] = share_of(row, count, rdfs.size());
    const Result pool = pooled(result, rdfs.subspan(first, size));
    rows.push_back({place_name(result, rdfs[first], axis, longest_row_name, true),
                    report_of(pool, 0, {.shell = false})});
    // A row without centres, such as a lag without an origin, has no values, and not zeros.
    if (pool.total(0).ref_atoms > 0) continue;
    for (Quantity& quantity : rows.back().report.quantities) quantity.plot.is_hidden = true;
  }
  return rows;
}

Panel map_panel(const Reports& rows, const std::string& name) {
  Panel panel;
  std::vector<Row> all;
  std::size_t longest = 0;
  for (const auto& [row, report] : rows) {
    const Quantity& quantity = plot_of(report, name);
    all.push_back({row, drawn_values(quantity)});
    if (all.back().values.size() < longest) continue;
    longest = all.back().values.size();
    panel = empty_panel(report, quantity);
    if (const Curve x = report[quantity.along]; x.size() > longest && longest > 0)
      panel.x.high -= x.back() - x[longest - 1];
  }
  // A distribution ends with its last share that is not 0.
  for (Row& row : all) row.values.resize(longest);
  panel.rows = std::move(all);
  panel.height = std::clamp(22 * static_cast<double>(rows.size()), 130.0, 2.0 * max_rows);
  panel.y = range_of_rows(panel);
  return panel;
}

/// Draws a single number along an axis, with a line for each series.
Panel axis_panel(std::span<const Reports> all, const Texts& titles, const std::string& axis,
                 const std::string& name) {
  const Report& first = all.front().front().report;
  Panel panel = empty_panel(first, plot_of(first, name));
  panel.x_label = {.words = axis};
  panel.x_names = transformed(all.front(), &NamedReport::name);
  panel.x = {-0.5, static_cast<double>(panel.x_names.size()) - 0.5};
  panel.has_legend = all.size() > 1;
  for (std::size_t i = 0; i < all.size(); ++i) {
    Line line{.series = i, .name = titles[i], .noise = Curve(all[i].size())};
    for (const NamedReport& row : all[i]) {
      const Quantity& single = plot_of(row.report, name);
      line.x.push_back(static_cast<double>(line.x.size()));
      line.y.push_back(reals(single.value).front());
      line.error.push_back(reals(single.error.value_or(Values())).front());
    }
    panel.lines.push_back(std::move(line));
  }
  fit_lines(panel);
  return panel;
}

/// Returns the series that there is room for. Each pair of selections gets one before any gets a
/// second, and otherwise those with the most counts are taken.
std::set<std::size_t> fullest(const Result& result, const Series& series) {
  std::map<std::pair<std::string, std::string>, int> seen;
  std::set<std::tuple<int, double, std::size_t>> ranks;
  for (std::size_t i = 0; i < series.rdfs.size(); ++i) {
    const RdfLabels& labels = result.rdfs[series.rdfs[i].front()];
    const Counts counts = result.total(series.rdfs[i].front()).counts;
    ranks.emplace(seen[{labels.ref, labels.sel}]++, -std::reduce(counts.begin(), counts.end(), 0.0),
                  i);
  }
  std::set<std::size_t> chosen;
  for (const auto& [turn, counts, i] : ranks) {
    if (chosen.size() < max_series) chosen.insert(i);
  }
  return chosen;
}

/// Returns the first RDF's report with the total's curves, which is all that can be drawn.
Report outline_of(Report first, const Reports& totals) {
  if (!totals.empty()) first.adopt(totals.front().report, "");
  return first;
}

Panels heat_maps(const Result& result, const Series& series, Texts names) {
  std::vector<Reports> all;
  Texts titles;
  Texts pairs;
  for (const std::size_t i : fullest(result, series)) {
    const std::size_t first = series.rdfs[i].front();
    all.push_back(rows_of(result, series.axis, series.rdfs[i]));
    titles.push_back(series_name(result, first, series.axis, longest_legend_label));
    pairs.push_back(rdf_label({result.rdfs[first].ref, result.rdfs[first].sel}));
  }
  const Texts rows = transformed(all.front(), &NamedReport::name);
  const Reports totals = totals_of(result, rows, result.windows());
  const Report outline = outline_of(report_of(result, 0, {.shell = false}), totals);
  if (names.empty()) names = usual_plots(outline, true);

  Panels made{{}, {fmt::format("Rows: {}s", series.axis)}};
  for (const std::string& name : names) {
    if (plot_of(outline, name).along.empty()) {
      made.panels.push_back(axis_panel(all, titles, series.axis, name));
    } else if (find_plot(all.front().front().report, name) == nullptr) {
      made.panels.push_back(map_panel(totals, name));
    } else {
      // The maps of one pair of selections get one scale of colours.
      std::map<std::string, Range> scales;
      for (std::size_t i = 0; i < all.size(); ++i) {
        Panel& map = made.panels.emplace_back(map_panel(all[i], name));
        map.title = titles[i] + (map.title.empty() ? "" : ". " + map.title);
        Range& scale = scales[pairs[i]];
        scale = {std::min(scale.low, map.y.low), std::max(scale.high, map.y.high)};
      }
      for (std::size_t i = 0; i < all.size(); ++i)
        made.panels[made.panels.size() - all.size() + i].y = scales[pairs[i]];
    }
  }
  if (std::ranges::any_of(made.panels, passes_its_colours))
    made.notes.emplace_back("The highest values pass the scale of colours");
  if (const std::size_t length = series.rdfs.front().size(); length > rows.size())
    made.notes.push_back(fmt::format("The {} are pooled into {} rows", length, rows.size()));
  if (all.size() < series.rdfs.size())
    made.notes.push_back(fmt::format("The fullest {} of {} maps", all.size(), series.rdfs.size()));
  return made;
}

void add_note(Texts& notes, const std::string& note) {
  if (!note.empty() && std::ranges::count(notes, note) == 0) notes.push_back(note);
}

Panels lines_of_all(const Result& result, Texts names) {
  const std::size_t count = std::min(result.rdfs.size(), max_curves);
  const auto derive = reports_of(result);
  Reports rdfs;
  rdfs.reserve(count);
  for (std::string& name : legends(result, count, longest_legend_label))
    rdfs.push_back({std::move(name), derive(rdfs.size())});
  Texts windows(std::min(result.windows(), max_curves));
  for (std::size_t w = 0; w < windows.size(); ++w)
    windows[w] = result.windows() > 1 ? window_name(result, w) : total_name(result.spec);
  const Reports totals = totals_of(result, windows, windows.size());
  const Report outline = outline_of(rdfs.front().report, totals);
  if (names.empty()) names = usual_plots(outline, false);

  const auto blocks = std::ranges::count_if(
      samples_in(result, 0), [](const Sample& sample) { return !sample.front().done.empty(); });
  const bool is_in_doubt =
      std::ranges::any_of(rdfs, [](const auto& rdf) { return !rdf.report.caution.empty(); });
  Panels made{{},
              {blocks > 1 ? fmt::format("Bands: ± one standard error, from {} blocks{}", blocks,
                                        is_in_doubt ? ", and a lower bound" : "")
                          : "No error bands from one block"}};
  // Each legend is given once, and a lone total needs none beside its title.
  std::array needs_legend{true, totals.size() > 1};
  for (const std::string& name : names) {
    plot_of(outline, name);
    const bool is_total = find_plot(rdfs.front().report, name) == nullptr;
    auto [panels, notes] = line_panels(is_total ? totals : rdfs, name);
    if (panels.size() == 1 && plot_of(outline, name).plot.species.empty())
      panels[0].has_legend = std::exchange(needs_legend[is_total ? 1 : 0], false);
    if (is_total && totals.size() == 1) panels[0].lines[0].series = black_series;
    std::ranges::move(panels, std::back_inserter(made.panels));
    for (const std::string& note : notes) add_note(made.notes, note);
  }
  if (std::string& title = made.panels.front().title; title.empty()) {
    if (result.rdfs_in_window() == 1 && result.windows() > 1)
      title = pair_name(result, 0, longest_legend_label);
    if (are_lags_of_one_pair(result))
      title = series_name(result, 0, lag_axis, longest_legend_label);
  }
  if (count < result.rdfs.size())
    made.notes.push_back(fmt::format("The first {} of {} RDFs", count, result.rdfs.size()));
  return made;
}

}  // namespace

Panels line_panels(std::span<const NamedReport> all, const std::string& name) {
  const Quantity& first = plot_of(all.front().report, name);
  if (first.along.empty())
    throw UsageError("{} is a single number, so only many sites or windows plot it", name);
  Panel panel = empty_panel(all.front().report, first);
  Panels made;
  std::vector<Line> companions;
  for (std::size_t i = 0; i < all.size(); ++i) {
    const Report& report = all[i].report;
    const Quantity& quantity = plot_of(report, name);
    panel.lines.push_back(line_of(all[i], quantity, i));
    add_note(made.notes, quantity.plot.note);
    if (report.missing.contains(quantity.name))
      add_note(made.notes, "Curves without pairs or without a bulk are left out");
    if (const Quantity* companion = report.find(quantity.plot.companion))
      companions.emplace_back(line_of(all[i], *companion, i)).style = Line::Style::faint;
  }
  // A legend that serves one panel alone need not name what that lacks.
  if (!first.plot.species.empty() && !is_blank_panel(panel))
    std::erase_if(panel.lines, [](const Line& line) { return is_blank(line.y); });
  if (panel.lines.front().style == Line::Style::bars) return {split_bars(panel), made.notes};
  made.panels = first.plot.has_giants ? split_lines(panel) : std::vector{panel};
  for (Panel& part : made.panels) {
    if (!fit_lines(part)) add_note(made.notes, "Noise may leave a panel");
  }
  std::ranges::move(companions, std::back_inserter(made.panels.front().lines));
  return made;
}

Panels panels_of(const Result& result, Texts names) {
  const Series series = series_of(result);
  // Pooled sums have no partials, so they cannot give what needs the concentrations.
  const bool as_maps = result.rdfs.size() > most_lines && !series.rdfs.empty() &&
                       series.rdfs.front().size() >= fewest_rows &&
                       std::ranges::count(names, "s_fz") == 0;
  const bool are_usual = names.empty();
  Panels made = as_maps ? heat_maps(result, series, std::move(names))
                        : lines_of_all(result, std::move(names));
  // The first panel stays, since it has the legend, and a panel of lines stays if it was asked for.
  if (are_usual || (as_maps && !std::ranges::all_of(made.panels, is_blank_panel))) {
    const auto first = made.panels.begin() + (are_usual ? 1 : 0);
    made.panels.erase(std::remove_if(first, made.panels.end(), is_blank_panel), made.panels.end());
  }
  return made;
}

Texts plot_names(const Report& report) {
  Texts names;
  for (const Quantity& quantity : report.quantities) {
    if (is_drawn(quantity) && !quantity.along.empty()) names.push_back(quantity.plot_name());
  }
  return names;
}

void check_plots(const Spec& spec, const Texts& names) {
  if (names.empty()) return;
  // A result with one bin and no frames has the same quantities as the real one will.
  Result blank{.spec = spec.with_implied(), .rdfs = {RdfLabels()}};
  blank.spec.rmin = 0;
  blank.spec.rmax = blank.spec.bins = 1;
  blank.spec.windows.reset();
  const Report report = report_of(blank, 0, {.by_q = false});
  std::set<std::string> optional;
  for (const auto& [name, needed] : report.needs) {
    if (find_plot(report, name) == nullptr) optional.insert(name);
  }
  for (const std::string& name : names) {
    if (optional.contains(name)) {
      if (!is_in_use(find_option(blank.spec.options(), report.needs.at(name))))
        plot_of(report, name);
    } else if (find_plot(report, name) == nullptr || plot_of(report, name).along.empty()) {
      refuse_value("plot", join_texts(plot_names(report), ", ") + ", " + join_texts(optional, ", "),
                   name);
    }
  }
}

}  // namespace gofr
