// The .dat, .csv and .xvg tables. Numbers have the digits to be read back exactly, in every locale.
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <cmath>
#include <iterator>

#include "gofr/curves/curves.hpp"
#include "gofr/output/caption.hpp"
#include "gofr/output/writers.hpp"

namespace gofr {
namespace {

/// S(q) may end before the last row.
void append(std::string& text, const Column& column, std::size_t row, std::string_view missing) {
  const auto add = [&](const auto& values) {
    if (row < values.size() && !std::isnan(values[row])) {
      fmt::format_to(std::back_inserter(text), "{}", values[row]);
    } else {
      text += missing;
    }
  };
  std::visit(add, column.values);
}

std::vector<Column> table_of(const Result& result, std::size_t rdf) {
  std::vector<Column> columns;
  for (Column& column : columns_of(derive_curves(result, rdf), result.geometry())) {
    if (column.name == "s") columns.push_back({"q", wave_numbers(result.geometry())});
    if (column.in_tables) columns.push_back(std::move(column));
  }
  return columns;
}

struct Dialect {
  char separator;
  std::string_view missing;
};

constexpr Dialect spaces{' ', "nan"};
constexpr Dialect commas{',', ""};

std::string heading(std::span<const Column> columns, Dialect dialect) {
  std::string text = "r";
  for (const Column& column : columns) text += dialect.separator + column.name;
  return text;
}

void append_rows(std::string& text, const Geometry& geometry, std::span<const Column> columns,
                 Dialect dialect, std::string_view ending = "\n") {
  for (std::int32_t k = geometry.first(); k < geometry.size(); ++k) {
    fmt::format_to(std::back_inserter(text), "{:.12g}", geometry.centre(k));
    for (const Column& column : columns) {
      text += dialect.separator;
      append(text, column, k - geometry.first(), dialect.missing);
    }
    text += ending;
  }
}

std::string comments(const Result& result) {
  // Grace and GROMACS read lines into buffers, and take what overflows for data.
  constexpr std::size_t longest = 240;
  std::string text;
  for (const std::string& line : describe_result(result)) {
    std::size_t column = 0;
    text += "# ";
    for (const std::string_view character : characters(line)) {
      if (column > 0 && column % longest == 0) text += "\n#   ";
      text += character;
      ++column;
    }
    text += '\n';
  }
  return text;
}

std::string csv_text(std::string_view text) {
  // A spreadsheet takes a field that starts like this for a formula, quoted or not.
  std::string field = text.find_first_of("=+-@") == text.find_first_not_of(' ') ? "\"'" : "\"";
  for (const char c : printable(text)) field.append(c == '"' ? 2 : 1, c);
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

std::string format_dat(const Result& result) {
  std::vector<Column> columns;
  for (std::size_t i = 0; i < result.rdfs.size(); ++i) {
    for (Column& column : table_of(result, i)) {
      if (result.rdfs.size() > 1) column.name += fmt::format("_{}", i + 1);
      columns.push_back(std::move(column));
    }
  }
  std::string text = comments(result);
  text += "# r: bin centre; n and kb: within the bin's upper edge; counts: ordered pairs\n";
  for (std::size_t i = 0; i < result.rdfs.size(); ++i) {
    if (is_cell_corrected(result, i)) continue;
    text += fmt::format("# RDF {}: kb and s are not corrected for the closed cell\n", i + 1);
  }
  text += "# " + heading(columns, spaces) + "\n";
  append_rows(text, result.geometry(), columns, spaces);
  return text;
}

// CSV has no comments, so each row says what it belongs to.
std::string format_csv(const Result& result) {
  const Spec& spec = result.spec;
  const std::string common =
      fmt::format("{},{},{},{},{},{}", result.frames(), csv_text(result.length_unit),
                  normalisation_name(spec.norm), spec.exclude.name(),
                  spec.com ? unit_name(*spec.com) : "none", spec.all_images ? "all" : "nearest");
  std::string text;
  for (std::size_t i = 0; i < result.rdfs.size(); ++i) {
    const std::vector<Column> columns = table_of(result, i);
    std::string names;
    std::string labels;
    for (const auto& [name, label] : result.rdfs[i].all()) {
      names.append(",").append(name);
      labels.append(",").append(csv_text(label));
    }
    if (i == 0) text = heading(columns, commas) + names + ",frames,unit,norm,exclude,com,images\n";
    append_rows(text, result.geometry(), columns, commas, labels + "," + common + "\n");
  }
  return text;
}

std::string format_xvg(const Result& result) {
  constexpr std::size_t longest_name = 60;
  std::string text = comments(result);
  text += "@ title \"Radial distribution function\"\n";
  text += fmt::format("@ subtitle {}\n",
                      grace_text(fmt::format("{} frames; {}", result.frames(),
                                             fmt::join(describe_options(result), "; "))));
  text +=
      fmt::format("@ xaxis label {}\n", grace_text(printable("r (" + result.length_unit + ")")));
  text +=
      "@ yaxis label \"g(r)\"\n@TYPE xy\n@ legend on\n@ legend loctype view\n@ legend 0.7, 0.8\n";
  std::vector<Column> columns;
  const std::vector<std::string> labels = legends(result, result.rdfs.size(), longest_name);
  for (std::size_t i = 0; i < result.rdfs.size(); ++i) {
    text += fmt::format("@ s{} legend {}\n", i, grace_text(labels[i]));
    columns.push_back(
        {"g", result.geometry().reported(pair_correlation(result.total(i), result.geometry()))});
  }
  append_rows(text, result.geometry(), columns, spaces);
  return text;
}

}  // namespace gofr
