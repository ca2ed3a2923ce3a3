// Lays a report out as the columns of a table.
#pragma once

#include "gofr/analysis/report/report.hpp"

namespace gofr {

/// A single value stands for a column that has it in every row.
struct Column {
  std::string name;
  std::string along;
  InTables place;
  Values values;
  /// The text is one of gofr's own words, which a CSV does not quote.
  bool is_keyword = false;
};

using Columns = std::vector<Column>;

/// Returns the curves that tables have, in their order. Each coordinate but r stands before the
/// first curve along it. With `along`, it returns instead all curves along that coordinate alone.
Columns columns_of(Report report, const std::string& along = "");

/// Moves the columns that belong last to the end.
void put_in_order(Columns& columns);

/// Calls `visit` with each RDF's part of a long table, in which each row says what it belongs to.
/// The first column is the coordinate. Without `along` that is r, and the table has all curves.
void walk_long_table(const Result& result, const std::string& along,
                     const std::function<void(Columns)>& visit);

}  // namespace gofr
