// The .dat, .csv and .xvg tables. Numbers have the digits to be read back exactly, in every locale.
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <cmath>
#include <iterator>

#include "gofr/analysis/curves.hpp"
#include "gofr/output/caption.hpp"
#include "gofr/output/writers.hpp"

namespace gofr {
namespace {

struct Column {
  std::string name;
  /// It holds one of the two. S(q) may end before the last row.
  Curve values;
  std::vector<std::uint64_t> counts;

  void append(std::string& text, std::size_t row, std::string_view missing) const {
    if (!counts.empty()) {
      fmt::format_to(std::back_inserter(text), "{}", counts[row]);
    } else if (row < values.size() && !std::isnan(values[row])) {
      fmt::format_to(std::back_inserter(text), "{}", values[row]);
    } else {
      text += missing;
    }
  }
};

std::vector<Column> columns_of(const Result& result, std::size_t rdf) {
  Curves c = derive_curves(result, rdf);
  std::vector<Column> columns;
  const auto add = [&](const char* name, Curve& values) {
    if (!values.empty()) columns.push_back({name, std::move(values)});
  };
  add("g", c.g.value);
  add("n", c.n.value);
  columns.push_back({"counts", {}, std::move(c.sums.counts)});
  add("density", c.density);
  add("kb", c.kirkwood_buff.value);
  add("g_error", c.g.error);
  add("n_error", c.n.error);
  add("kb_error", c.kirkwood_buff.error);
  add("g_excluded", c.g_excluded);
  add("n_excluded", c.n_excluded);
  if (!c.sums.excluded.empty()) columns.push_back({"excluded", {}, std::move(c.sums.excluded)});
  if (result.analysis.structure_factor) columns.push_back({"q", wave_numbers(result.bins)});
  add("s", c.structure_factor.value);
  add("s_error", c.structure_factor.error);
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

void append_rows(std::string& text, const Bins& bins, std::span<const Column> columns,
                 Dialect dialect, std::string_view ending = "\n") {
  for (std::int32_t k = 0; k < bins.count; ++k) {
    fmt::format_to(std::back_inserter(text), "{:.12g}", bins.centre(k));
    for (const Column& column : columns) {
      text += dialect.separator;
      column.append(text, k, dialect.missing);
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
    for (Column& column : columns_of(result, i)) {
      if (result.rdfs.size() > 1) column.name += fmt::format("_{}", i + 1);
      columns.push_back(std::move(column));
    }
  }
  std::string text = comments(result);
  text += "# r: bin centre; n and kb: within the bin's upper edge; counts: ordered pairs\n";
  text += "# " + heading(columns, spaces) + "\n";
  append_rows(text, result.bins, columns, spaces);
  return text;
}

// CSV has no comments, so each row says what it belongs to.
std::string format_csv(const Result& result) {
  const Analysis& analysis = result.analysis;
  const std::string common = fmt::format(
      "{},{},{},{},{},{}", result.frames(), csv_text(result.length_unit),
      normalisation_name(analysis.normalisation), analysis.exclude.name(),
      analysis.com ? unit_name(*analysis.com) : "none", analysis.all_images ? "all" : "nearest");
  std::string text;
  for (std::size_t i = 0; i < result.rdfs.size(); ++i) {
    const std::vector<Column> columns = columns_of(result, i);
    if (i == 0) text = heading(columns, commas) + ",ref,sel,frames,unit,norm,exclude,com,images\n";
    const auto& [ref, sel] = result.rdfs[i];
    append_rows(text, result.bins, columns, commas,
                fmt::format(",{},{},{}\n", csv_text(ref), csv_text(sel), common));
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
    columns.push_back({"g", pair_correlation(result.total(i), result.bins)});
  }
  append_rows(text, result.bins, columns, spaces);
  return text;
}

}  // namespace gofr
