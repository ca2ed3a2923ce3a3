// After a heading that starts with #, each row has a step, a time in fs, the vectors a, b and c in
// Å, and the volume. Rows of the nine numbers alone are taken too.

#include "gofr/input/formats/xyz/cell_file.hpp"

#include <set>

#include "gofr/input/bytes/fields.hpp"
#include "gofr/input/bytes/lines.hpp"

namespace gofr {
namespace {

FrameInfo read_row(std::string_view line) {
  const std::size_t count = split(line).size();
  if (count != 9 && count != 11 && count != 12) {
    throw Error(
        "{} is no cell: a row has the step, the time, nine numbers for a, b and c, and the volume, "
        "with spaces between them",
        quote(line));
  }
  FrameInfo row;
  Fields fields(line);
  if (count > 9) {
    row.step = fields.integer();
    row.time = fields.real() / 1000;
  }
  row.cell = Cell{{fields.vector(), fields.vector(), fields.vector()}};
  row.cell->check();
  return row;
}

std::vector<FrameInfo> read_rows(const InputFile& file) {
  FileText text(file);
  Lines lines(text);
  check_encoding(lines.ahead().substr(0, 4096));
  std::vector<FrameInfo> rows;
  lines.naming_line([&] {
    std::size_t width = 0;
    while (const auto line = lines.next_filled()) {
      const std::string_view row = line->substr(0, line->find('#'));
      const std::size_t count = split(row).size();
      // The run may be writing its last row.
      if (count == 0 || (count < width && lines.lacks_newline())) continue;
      rows.push_back(read_row(row));
      if (width != 0 && count != width) {
        throw Error("the row has {} numbers, and the one before has {}", count, width);
      }
      width = count;
    }
  });
  return rows;
}

/// The rows of the first frames, up to one whose step has none. A restart repeats steps, and then
/// the next row that has the step is the one.
std::vector<FrameInfo> rows_by_step(const std::vector<FrameInfo>& rows,
                                    const Trajectory& trajectory) {
  std::set<std::pair<std::optional<std::int64_t>, std::size_t>> places;
  for (std::size_t k = 0; k < rows.size(); ++k) places.emplace(rows[k].step, k);
  std::vector<FrameInfo> matched;
  for (std::size_t next = 0; matched.size() < trajectory.size();) {
    const std::optional<std::int64_t> step = trajectory.info(matched.size()).step;
    auto found = places.lower_bound({step, next});
    if (found != places.begin() && (found == places.end() || found->first != step)) --found;
    if (!step || found == places.end() || found->first != step) break;
    matched.push_back(rows[found->second]);
    next = found->second + 1;
  }
  return matched;
}

}  // namespace

std::vector<FrameInfo> read_cell_file(const std::filesystem::path& path,
                                      const Trajectory& trajectory,
                                      const std::atomic<bool>* stop) try {
  std::vector<FrameInfo> rows = read_rows(InputFile(path, stop));
  std::vector<FrameInfo> matched = rows_by_step(rows, trajectory);
  if (matched.size() == trajectory.size()) return matched;
  const std::optional<std::int64_t> step = trajectory.info(matched.size()).step;
  std::string lack;
  if (step && !rows.empty() && rows.front().step) {
    lack = fmt::format("has no row for step {}, which is that of {}", *step,
                       trajectory.where(matched.size()));
  }
  if (rows.size() == trajectory.size()) {
    if (lack.empty()) return rows;
    throw Error(lack +
                "; if its rows do go with the frames in their order, keep only the nine "
                "numbers of the vectors in each");
  }
  if (lack.empty())
    lack = fmt::format("has {} cells for {} frames", rows.size(), trajectory.size());
  throw Error(lack + "; give a file with a row for each frame");
} catch (const Error& error) {
  throw Error(path.string() + ": " + error.message());
}

}  // namespace gofr
