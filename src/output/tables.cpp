// The tables: .dat, .sq, .gr, .csv and .xvg. docs/output.md describes them.
#include <cmath>
#include <utility>

#include "gofr/analysis/measures/total.hpp"
#include "gofr/analysis/report/structure_factor.hpp"
#include "gofr/output/caption.hpp"
#include "gofr/output/columns.hpp"
#include "gofr/output/names.hpp"
#include "gofr/output/writers.hpp"

namespace gofr {
namespace {

std::size_t rows_in(const Values& values) {
  if (const auto* curve = std::get_if<Curve>(&values)) return curve->size();
  return std::holds_alternative<Counts>(values) ? std::get<Counts>(values).size() : 0;
}

/// Writes a table's body. The first column is the coordinate, and is rounded, so that it has no
/// long tails of nines. A curve along another coordinate may end before the last row.
class Rows {
 public:
  Rows(std::string_view separator, std::string_view missing)
      : separator_(separator), missing_(missing) {}

  /// A column of text must have its separator already.
  void write(const Columns& columns, Sink& sink) {
    // All RDFs of a long table have the same coordinate.
    if (places_.empty()) {
      for (const double x : reals(columns[0].values)) places_.push_back(fmt::format("{:.12g}", x));
    }
    std::size_t rows = 0;
    for (const Column& column : columns) rows = std::max(rows, rows_in(column.values));
    for (std::size_t row = 0; row < rows; ++row) {
      sink << (row < places_.size() ? places_[row] : missing_);
      for (const Column& column : std::span(columns).subspan(1)) write(column.values, row, sink);
      sink << "\n";
    }
  }

 private:
  void write(const Values& values, std::size_t row, Sink& sink) const {
    if (const auto* text = std::get_if<std::string>(&values)) {
      sink << *text;
      return;
    }
    sink << separator_;
    const auto* curve = std::get_if<Curve>(&values);
    if (row >= rows_in(values) || (curve != nullptr && std::isnan((*curve)[row]))) {
      sink << missing_;
    } else if (curve != nullptr) {
      sink.number((*curve)[row]);
    } else {
      sink.number(std::get<Counts>(values)[row]);
    }
  }

  std::string_view separator_;
  std::string_view missing_;
  Texts places_;
};

std::string comment(const std::string& line) {
  // Grace and GROMACS read lines into buffers, and take what overflows for data.
  constexpr std::size_t longest = 240;
  std::string text = "# ";
  std::size_t column = 0;
  for (const std::string_view character : characters(line)) {
    if (column > 0 && column % longest == 0) text += "\n#   ";
    text += character;
    ++column;
  }
  return text + '\n';
}

void write_heading(const Result& result, Sink& sink) {
  for (const std::string& line : describe_result(result)) sink << comment(line);
  for (const Message& decision : result.remarks.notes)
    sink << comment("note: " + printable(decision.spelled()));
  for (const Message& warning : all_warnings(result))
    sink << comment("warning: " + printable(warning.spelled()));
}

void write_comments(const Report& report, std::size_t rdf, Sink& sink) {
  for (const auto& [topic, text] : report.comments)
    sink << comment(fmt::format("{} {}: {}", topic, rdf + 1, text));
}

/// Adds the columns of one of `count` RDFs or windows. Among several, they get its number.
void add_numbered(Columns& all, Columns more, std::size_t place, std::size_t count) {
  for (Column& column : more) {
    if (count > 1) column.name += fmt::format("_{}", place + 1);
    all.push_back(std::move(column));
  }
}

void add_totals(const Result& result, const std::string& along, Columns& columns, Sink& sink) {
  for (std::size_t w = 0; result.spec.weights && w < result.windows(); ++w) {
    Report total(result);
    const Report derived = derive_total(result, w, 1);
    if (!derived.caution.empty()) sink << comment("total: " + derived.caution);
    total.adopt(derived, "total_");
    Columns own = columns_of(std::move(total), along);
    // The partials have the coordinates already.
    std::erase_if(own, [](const Column& column) { return column.name == column.along; });
    add_numbered(columns, std::move(own), w, result.windows());
  }
}

/// Adds each RDF's columns, and writes its comments.
void add_rdfs(const Result& result, Parts parts, const std::string& along, Columns& columns,
              Sink& sink) {
  const auto derive = reports_of(result, parts);
  for (std::size_t i = 0; i < result.rdfs.size(); ++i) {
    Report report = derive(i);
    write_comments(report, i, sink);
    add_numbered(columns, columns_of(std::move(report), along), i, result.rdfs.size());
  }
}

Columns starting_with_r(const Result& result) {
  return {{"r", "r", InTables::leading, result.geometry().centres()}};
}

void write_wide_table(const Columns& columns, Sink& sink) {
  sink << "# " << join_texts(columns, " ", &Column::name) << "\n";
  Rows(" ", "nan").write(columns, sink);
}

std::string csv_field(const Values& value) {
  const auto* text = std::get_if<std::string>(&value);
  if (text == nullptr) {
    const double number = reals(value).front();
    return std::isnan(number) ? "" : fmt::to_string(number);
  }
  // A spreadsheet takes a field that starts like this for a formula, quoted or not.
  std::string field = text->find_first_of("=+-@") == text->find_first_not_of(' ') ? "\"'" : "\"";
  for (const char c : *text) field.append(c == '"' ? 2 : 1, c);
  return field + '"';
}

/// Grace's fonts are Latin-1, and in its strings a backslash starts a command.
std::string grace_text(std::string_view text) {
  std::string escaped = "\"";
  for (const std::string_view character : characters(text)) {
    const auto lead = static_cast<unsigned char>(character.front());
    const auto last = static_cast<unsigned char>(character.back());
    if (character == "\"" || character == "\\") {
      escaped += fmt::format("\\#{{{:02x}}}", lead);
    } else if (character.size() == 1) {
      escaped += character;
    } else if (lead <= 0xc3) {
      escaped += fmt::format("\\#{{{:02x}}}", (lead & 3U) << 6U | (last & 0x3fU));
    } else if (character == "–") {
      escaped += '-';
    } else {
      escaped += character == "…" ? "..." : "?";
    }
  }
  return escaped + '"';
}

}  // namespace

void write_dat(const Result& result, Sink& sink) {
  write_heading(result, sink);
  sink << "# r: bin centre; n and kb: within the bin's upper edge; counts: ordered pairs\n";
  Columns columns = starting_with_r(result);
  add_rdfs(result, {.shell = false}, "", columns, sink);
  add_totals(result, "", columns, sink);
  put_in_order(columns);
  write_wide_table(columns, sink);
}

void write_sq(const Result& result, Sink& sink) {
  write_heading(result, sink);
  Columns columns{{"q", "q", InTables::leading, wave_numbers(result.spec)}};
  add_totals(result, "q", columns, sink);
  add_rdfs(result, {.shell = false}, "q", columns, sink);
  write_wide_table(columns, sink);
}

void write_gr(const Result& result, Sink& sink) {
  write_heading(result, sink);
  Columns columns = starting_with_r(result);
  add_totals(result, "r", columns, sink);
  add_rdfs(result, {.curves = false}, "r", columns, sink);
  write_wide_table(columns, sink);
}

void write_csv(const Result& result, Sink& sink) {
  Rows rows(",", "");
  bool is_first = true;
  walk_long_table(result, "", [&](Columns columns) {
    if (std::exchange(is_first, false)) sink << join_texts(columns, ",", &Column::name) << "\n";
    for (Column& column : columns) {
      if (!column.along.empty()) continue;
      column.values = "," + (column.is_keyword ? std::get<std::string>(column.values)
                                               : csv_field(column.values));
    }
    rows.write(columns, sink);
  });
}

void write_xvg(const Result& result, Sink& sink) {
  constexpr std::size_t longest_legend = 60;
  write_heading(result, sink);
  if (const std::string missing = missing_from_xvg(result.spec); !missing.empty())
    sink << comment("no curve but g(r) is here: " + missing);
  Columns columns = starting_with_r(result);
  const auto derive = reports_of(result, {.shell = false, .by_q = false});
  for (std::size_t i = 0; i < result.rdfs.size(); ++i) {
    const Report report = derive(i);
    write_comments(report, i, sink);
    Curve g = report["g"];
    // A reader of this format may skip a whole row for one NaN, and scripts take sets by place.
    if (report.missing.contains("g")) {
      sink << comment(
          fmt::format("s{} has no g, and is written as 0: {}", i, report.missing.at("g")));
      std::ranges::replace_if(g, [](double value) { return std::isnan(value); }, 0);
    }
    columns.push_back({.values = std::move(g)});
  }
  sink << "@ title \"Radial distribution function\"\n@ subtitle "
       << grace_text(fmt::format("{} frames; {}", result.frames(),
                                 join_texts(describe_options(result), "; ")))
       << "\n@ xaxis label " << grace_text(printable("r (" + result.length_unit + ")"))
       << "\n@ yaxis label \"g(r)\"\n@TYPE xy\n@ legend on\n@ legend loctype view\n@ legend 0.7, "
          "0.8\n";
  // Scripts find a set by its legend, so that has the selections in full.
  const Texts labels = numbered_where_alike(
      transformed(result.rdfs, [](auto& rdf) { return rdf_label(rdf, longest_legend); }));
  for (std::size_t i = 0; i < labels.size(); ++i)
    sink << fmt::format("@ s{} legend {}\n", i, grace_text(labels[i]));
  Rows(" ", "nan").write(columns, sink);
}

}  // namespace gofr
