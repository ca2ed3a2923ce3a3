#include "quantities.hpp"

#include "gofr/analysis/measures/total.hpp"
#include "gofr/analysis/report/structure_factor.hpp"
#include "gofr/analysis/results/confinement.hpp"

namespace gofr::api {
namespace {

void check_place(const Result& result, std::size_t rdf) {
  if (rdf < result.rdfs.size()) return;
  throw UsageError("there is no RDF {} among the {}, which count from 0", rdf, result.rdfs.size());
}

[[noreturn]] void refuse_name(const char* kind, const std::string& name, const Texts& known) {
  throw UsageError("there is no {} '{}' with these options, which give {}", kind, name,
                   join_texts(known, ", "));
}

/// Finds a curve or a single number. The slow parts of a report are derived only if they must be.
Curve numbers_named(const Result& result, std::size_t rdf, const std::string& name, bool is_curve) {
  check_place(result, rdf);
  if (is_curve && name == "edges") return result.geometry().edges();
  if (is_curve && name == "q") return wave_numbers(result.spec);
  Texts known;
  std::optional<Curve> found;
  // A quantity also answers to its name in a table, as "angles.p" does to "angle_p".
  const auto search = [&](const Report& report, const std::string& prefix = "",
                          const std::string& table_prefix = "") {
    report.walk([&](const Quantity& quantity, const std::string& own, const Values& values) {
      if (quantity.along.empty() == is_curve || std::holds_alternative<std::string>(values)) return;
      const std::string column =
          table_prefix +
          (quantity.column.empty() ? own : quantity.column + own.substr(quantity.name.size()));
      if (known.emplace_back(prefix + own) == name || column == name) found = reals(values);
    });
  };
  search(report_of(result, rdf, {.shell = false, .by_q = false}));
  if (!found) {
    known.clear();
    search(report_of(result, rdf, {.by_q = is_curve}));
  }
  if (!found && result.spec.weights)
    search(derive_total(result), "total.", result.spec.windows ? "total." : "total_");
  if (!found && result.spec.weights && result.spec.windows)
    search(derive_total(result, rdf % result.windows(), 1), "total.windows.", "total_");
  if (!found) refuse_name(is_curve ? "column" : "value", name, known);
  return *found;
}

}  // namespace

std::string label_named(const Result& result, std::size_t rdf, const std::string& name) {
  check_place(result, rdf);
  if (constexpr std::string_view prefix = "missing."; name.starts_with(prefix))
    return report_of(result, rdf, {.by_q = false}).missing[name.substr(prefix.size())];
  if (name == "ideal_gas") return rooms_name(result.total(rdf).tallies[frames_by_room]);
  Texts known;
  for (const auto& [own, label] : result.rdfs[rdf].all()) {
    if (known.emplace_back(own) == name) return label;
  }
  refuse_name("label", name, known);
}

Curve column_named(const Result& result, std::size_t rdf, const std::string& name) {
  return numbers_named(result, rdf, name, true);
}

double value_named(const Result& result, std::size_t rdf, const std::string& name) {
  return numbers_named(result, rdf, name, false).front();
}

}  // namespace gofr::api
