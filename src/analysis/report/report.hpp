// Everything that is derived from one RDF's sums, as a list of named quantities. The tables, the
// result file, the figures, the summary and the libraries all walk through this list.
#pragma once

#include "gofr/analysis/report/estimate.hpp"

namespace gofr {

/// A quantity's content. The first alternative stands for a value that the frames do not give.
using Values = std::variant<std::monostate, double, std::int64_t, bool, std::string, Curve, Counts>;

/// Converts numbers to reals. A single number gives one, and anything else gives NaN.
Curve reals(const Values& values);

/// An axis's label: a symbol, which is set in italics, or else words; and perhaps a unit.
struct Label {
  std::string symbol;
  std::string unit;
  std::string words;

  bool operator==(const Label&) const = default;
};

/// Where a quantity stands in a table. Scripts read columns by place, so a new one goes `last`.
enum class InTables : std::uint8_t {
  leading,    ///< At the start, with all their errors after all their values.
  following,  ///< After those, and before the text of a CSV.
  last,       ///< After the text of a CSV, and after the other columns of all further RDFs.
  never,
};

/// When a figure has a panel for a quantity.
enum class Shown : std::uint8_t { no, on_request, unless_heat_maps, always };

/// How a quantity is drawn. A single number is drawn only along an axis, such as the sites.
struct Plot {
  Shown shown = Shown::no;
  std::string title;
  /// The panel's height in pixels.
  double height = 200;
  /// The values that the quantity tends to, which get a guide line.
  Curve guides;
  /// The name that `--plot` takes, if that is not the quantity's own.
  std::string name;
  /// The values are running sums, which belong to the bins' upper edges.
  bool at_edges = false;
  /// The name of counts that the values are in proportion to. Their root gives the values' noise,
  /// even in one block.
  std::string counts;
  /// What a legend calls this curve in place of its pair of species, as in "O–Si–O".
  std::string species;
  /// The curves of rare pairs may be many times as high as the others, and then get their own
  /// panel.
  bool has_giants = false;
  /// This RDF leaves the panel to the others.
  bool is_hidden = false;
  /// The name of a quantity that is drawn dotted beside this one, and does not set the scale.
  std::string companion;
  /// A point that gets a dot. The panel is scaled to the dots, since such a curve has no bound.
  std::optional<std::pair<double, double>> mark;
  /// What the figure's caption says about the companion or the mark.
  std::string note;
};

struct Quantity {
  /// Dots nest it in JSON and in Python, as in "cutoff.coordination" or "species.0.name".
  std::string name;
  /// The name of the quantity that is its coordinate, such as "r". A single value has none, and a
  /// coordinate names itself. A coordinate of counts makes bars.
  std::string along;
  Label label;
  InTables in_tables = InTables::last;
  /// Its name in a table, if that is not `name`. A single value is in the CSV only if it has one.
  std::string column;
  Plot plot;
  /// JSON and Python leave it out of the RDF, as they do r, which all RDFs share.
  bool is_implied = false;
  Values value;
  /// The standard error, which outputs call NAME_error. It is NaN where it cannot be estimated.
  std::optional<Values> error;

  [[nodiscard]] const std::string& plot_name() const {
    return plot.name.empty() ? name : plot.name;
  }
};

/// What the summary says about an RDF.
struct Findings {
  /// The numbers of atoms, as in "18 and 492 atoms".
  std::string atoms;
  Texts lines;
  /// What follows the RDF's name where each has only one line. It is empty if nothing was found.
  std::string brief;
  /// The summary says each remark once, and names the RDFs that it holds for.
  Texts remarks;

  /// Adds a line, and says it in brief too.
  void tell(const std::string& line) {
    lines.push_back(line);
    brief += (brief.empty() ? ": " : "; ") + line;
  }
};

class Report {
 public:
  /// It starts with the coordinate r.
  explicit Report(const Result& result);

  /// Adds a quantity, or replaces the one of that name. A curve along r must start at r = 0, and
  /// loses the shells below r_min. The reference lasts until the next call.
  Quantity& add(Quantity quantity, Values value);
  /// The same with an error. For a single number, an empty estimate means that there is none.
  Quantity& add(Quantity quantity, Estimate estimate);

  /// Says in the quantities, the comments and the findings whether the errors are lower bounds.
  void judge_errors(Doubt doubt);

  /// Makes a group such as "first_shell" null. Its members keep their names and table columns.
  void withhold(const std::string& group);

  /// Adds another report's curves with `prefix` before their names, and any new coordinates.
  void adopt(const Report& other, const std::string& prefix);

  /// Returns null if there is no quantity of that name.
  [[nodiscard]] const Quantity* find(std::string_view name) const;

  /// Calls `visit` with the name and the content of each value and each error.
  void walk(
      const std::function<void(const Quantity&, const std::string&, const Values&)>& visit) const;

  /// Returns a value or an error by its name, as reals. It is empty if there is no such name.
  [[nodiscard]] Curve operator[](std::string_view name) const;

  /// Returns the upper edge of each bin along r.
  [[nodiscard]] Curve upper_edges() const;

  std::vector<Quantity> quantities;
  /// The reason for each value that the frames cannot give, under the value's name.
  std::map<std::string, std::string> missing;
  /// The option that each optional plot needs, under the plot's name.
  std::map<std::string, std::string> needs;
  Findings findings;
  /// The sentence that says that the errors are lower bounds, and why. It is empty if they are not.
  std::string caution;
  /// A table's comments, each as a topic and a text: "# TOPIC 2: TEXT" is about the second RDF.
  std::vector<std::pair<std::string, std::string>> comments;

 private:
  Geometry geometry_;
};

/// Spells a number for the summary, as in "5.62 ± 0.031".
std::string with_error(double value, double error);

}  // namespace gofr
