#include "arguments.hpp"

#include "gofr/analysis/measures/reports.hpp"
#include "gofr/job/option_table.hpp"

namespace gofr::api {

void set_options(Job& job, const Texts& texts) {
  const Options known = all_options(job);
  for (const std::string& text : texts) {
    const std::size_t sign = text.find('=');
    std::string name = text.substr(0, sign);
    std::ranges::replace(name, '-', '_');
    const Option& each = find_option(known, name);
    const bool is_switch = each.form.empty();
    if (is_switch != (sign == std::string::npos))
      throw UsageError("'{}' should be written as {}", text, spell_text(name, each.form));
    each.set(is_switch ? Value(true) : Value(text.substr(sign + 1)));
  }
  if (job.topology && job.columns) {
    throw UsageError(option("topology") + " is given twice, as a file and as columns");
  }
}

std::string spell_text(const std::string& name, const std::string& value) {
  if (name == "output") return saving_a_result;
  return literal({.form = "text"}, value.empty() ? name : name + "=" + value, '"');
}

FrameSet make_set(PositionArray positions, std::size_t frames,
                  std::optional<std::int64_t> by_frame) {
  if (positions.data == nullptr && positions.atoms > 0 && frames > 0)
    throw UsageError("the positions of {} atoms are a null pointer", positions.atoms);
  if (positions.device < host_device) throw UsageError("devices are numbered from 0");
  const auto atoms = static_cast<std::int64_t>(std::min(positions.atoms, max_atoms));
  const std::int64_t extent = std::ranges::max(atoms * positions.by_atom, 3 * positions.by_axis, {},
                                               [](std::int64_t step) { return std::abs(step); });
  positions.by_frame = frames > 1 ? by_frame.value_or(extent) : 0;
  return {positions, frames};
}

void check_apart(const std::vector<FrameSet>& sets) {
  const PositionArray& a = sets.front().positions;
  const PositionArray& b = sets.back().positions;
  if (sets.size() == 1 || a.data != b.data || std::min(a.atoms, b.atoms) == 0) return;
  throw UsageError("both sets are the same atoms; for a set against itself, give it once");
}

std::vector<Message> warnings_and_notes(const Result& result) {
  std::vector<Message> all = all_warnings(result);
  all.insert(all.end(), result.remarks.notes.begin(), result.remarks.notes.end());
  return all;
}

}  // namespace gofr::api
