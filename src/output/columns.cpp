#include "gofr/output/columns.hpp"

#include <set>

#include "gofr/analysis/measures/total.hpp"
#include "gofr/analysis/results/confinement.hpp"
#include "gofr/output/text.hpp"

namespace gofr {
namespace {

/// Appends a quantity's values to `columns`, and its errors to `errors`.
void move_into(Quantity& quantity, Columns& columns, Columns& errors) {
  const std::string& name = quantity.column.empty() ? quantity.name : quantity.column;
  columns.push_back({name, quantity.along, quantity.in_tables, std::move(quantity.value)});
  if (!quantity.error) return;
  errors.push_back(
      {name + "_error", quantity.along, quantity.in_tables, std::move(*quantity.error)});
}

/// Finds a coordinate by its own name, or by its column's.
Column coordinate_of(const Report& report, const std::string& along) {
  std::set<std::string> known;
  for (const Quantity& each : report.quantities) {
    if (each.along != each.name) continue;
    const std::string& column = each.column.empty() ? each.name : each.column;
    if (along == each.name || along == column)
      return {column, each.name, InTables::leading, each.value};
    known.insert(column);
  }
  throw UsageError("these options give curves along {}, but none along {}",
                   join_texts(known, " and "), quote(along));
}

}  // namespace

Columns columns_of(Report report, const std::string& along) {
  using enum InTables;
  Columns columns;
  std::set<std::string> placed{along.empty() ? "r" : along};
  for (const InTables place : {leading, following, last, never}) {
    Columns errors;
    for (Quantity& quantity : report.quantities) {
      const bool is_curve = !quantity.along.empty() && quantity.along != quantity.name;
      // A curve that no table has still gets into its own coordinate's, if it has a column's name.
      const bool is_listed = place != never || (!along.empty() && !quantity.column.empty());
      if (quantity.in_tables != place || !is_curve || !is_listed) continue;
      if (!along.empty() && quantity.along != along) continue;
      if (placed.insert(quantity.along).second)
        columns.emplace_back(coordinate_of(report, quantity.along)).place = place;
      move_into(quantity, columns, place == leading ? errors : columns);
    }
    std::ranges::move(errors, std::back_inserter(columns));
  }
  return columns;
}

void put_in_order(Columns& columns) {
  Columns last;
  for (Column& column : std::exchange(columns, {}))
    (column.place == InTables::last ? last : columns).push_back(std::move(column));
  std::ranges::move(last, std::back_inserter(columns));
}

void walk_long_table(const Result& result, const std::string& along,
                     const std::function<void(Columns)>& visit) {
  const Spec& spec = result.spec;
  const std::string images = counting_of(spec).images;
  std::vector<Report> totals;
  for (std::size_t w = 0; spec.weights && w < result.windows(); ++w)
    totals.push_back(derive_total(result, w, 1));
  const auto derive = reports_of(result, {.shell = false, .by_q = along != "r"});
  // Every row must have the same columns, and scripts expect none beyond those that apply.
  const bool is_confined = rooms_of(result).total() > 0;
  bool has_lower_bounds = false;
  for (std::size_t i = 0; i < result.rdfs.size() && !has_lower_bounds; ++i)
    has_lower_bounds = !derive(i).caution.empty();
  for (std::size_t i = 0; i < result.rdfs.size(); ++i) {
    Report report = derive(i);
    if (spec.weights) report.adopt(totals[i % totals.size()], "total_");
    Columns constants;
    Columns singles;
    const auto add = [&](const std::string& name, Values value, bool is_keyword = false) {
      constants.push_back({name, "", InTables::following, std::move(value), is_keyword});
    };
    for (const auto& [name, label] : result.rdfs[i].all()) add(name, printable(label));
    std::int64_t frames = 0;
    for (const RdfSums* sums : result.samples(i)) frames += static_cast<std::int64_t>(sums->frames);
    add("frames", frames);
    add("unit", printable(result.length_unit));
    add("norm", std::string(normalisation_name(spec.norm)), true);
    add("exclude", spec.exclude.name(), true);
    add("com", std::string(spec.com ? unit_name(*spec.com) : "none"), true);
    add("images", images, true);
    for (const InTables place : {InTables::following, InTables::last}) {
      for (Quantity& single : report.quantities) {
        if (single.along.empty() && !single.column.empty() && single.in_tables == place)
          move_into(single, singles, singles);
      }
    }
    if (is_confined)
      singles.push_back({"ideal_gas", "", InTables::last, report.find("ideal_gas")->value});
    if (has_lower_bounds) {
      singles.push_back({"errors_are_lower_bounds", "", InTables::last,
                         std::int64_t{report.caution.empty() ? 0 : 1}});
    }
    Columns columns{coordinate_of(report, along.empty() ? "r" : along)};
    const std::string own = along.empty() ? along : columns.front().along;
    std::ranges::move(columns_of(std::move(report), own), std::back_inserter(columns));
    std::ranges::move(constants, std::back_inserter(columns));
    put_in_order(columns);
    std::ranges::move(singles, std::back_inserter(columns));
    visit(std::move(columns));
  }
}

}  // namespace gofr
