#include "gofr/analysis/results/compatibility.hpp"

#include <algorithm>
#include <functional>

#include "gofr/analysis/results/confinement.hpp"
#include "gofr/core/lists.hpp"

namespace gofr {
namespace {

/// Each option that decides the sums, and its value.
std::vector<std::pair<Message, std::string>> spell_options(const Result& result) {
  Spec spec = result.spec;
  if (spec.sel.empty()) spec.sel = {spec.ref};
  std::vector<std::pair<Message, std::string>> all{{"the unit of length", result.length_unit}};
  for (const Option& each : spec.options()) {
    if (!each.derived && each.name != "blocks")
      all.emplace_back(option(each.name), spell(each.get()));
  }
  return all;
}

std::string spell_file(const std::optional<SourceFile>& file) {
  if (!file) return "none";
  return fmt::format("{} ({} bytes, fingerprint {:016x})", file->path, file->bytes,
                     file->digest.value_or(file->fingerprint));
}

std::optional<Difference> file_difference(const Message& subject,
                                          const std::optional<SourceFile>& a,
                                          const std::optional<SourceFile>& b) {
  if (a && b ? a->has_content_of(*b) : !a && !b) return std::nullopt;
  return Difference{subject, spell_file(a), spell_file(b)};
}

std::string spell_cell(const std::optional<Cell>& cell) {
  if (!cell) return "none";
  const auto& [a, b, c] = cell->vectors;
  // Lengths and angles do not tell a cell from the same one turned.
  if (a.y != 0 || a.z != 0 || b.z != 0 || std::min({a.x, b.y, c.z}) < 0) {
    return fmt::format("{} {} {} {} {} {} {} {} {}", a.x, a.y, a.z, b.x, b.y, b.z, c.x, c.y, c.z);
  }
  const Vec3d sides = cell->lengths();
  const Vec3d angles = cell->angles();
  return fmt::format("{:.12g} {:.12g} {:.12g} {:.12g} {:.12g} {:.12g}", sides.x, sides.y, sides.z,
                     angles.x, angles.y, angles.z);
}

/// The sources must be of one trajectory. Its last file may have gained repeats as it grew, or
/// have them past the frames that one of the two has indexed.
bool leave_out_alike(const Source& a, const Source& b) {
  if (a.rules == 0 || b.rules == 0 || a.files.size() != b.files.size())
    return a.dropped_frames == b.dropped_frames;
  return std::ranges::equal(a.files, b.files, [](const SourceFile& one, const SourceFile& other) {
    const auto gaps_before = [](const SourceFile& file, std::size_t kept) {
      std::vector<FrameRange> gaps;
      for (const FrameRange& gap : file.left_out) {
        if (gap.first >= kept) break;
        kept += gaps.emplace_back(gap).count;
      }
      return gaps;
    };
    const auto indexed = [](const SourceFile& file) {
      return file.frames + sum_over(file.left_out, &FrameRange::count);
    };
    const bool is_same = one.bytes == other.bytes && indexed(one) == indexed(other);
    const std::size_t kept = is_same ? SIZE_MAX / 2 : std::min(one.frames, other.frames);
    return gaps_before(one, kept) == gaps_before(other, kept);
  });
}

}  // namespace

bool is_of_earlier_release(const Result& result) {
  return std::ranges::any_of(result.sources, [](const Source& source) {
    return source.rules == 0 && source.frames.count > 0;
  });
}

std::optional<std::string> earlier_rule(const Result& result) {
  if (!is_of_earlier_release(result)) return std::nullopt;
  const auto confines = [&](const std::string& text) {
    return axes_named(result.spec, parse_selection(text)).any();
  };
  if (confines(result.spec.ref) || std::ranges::any_of(result.spec.sel, confines))
    return "divided by the whole cell for this selection";
  if (!result.spec.com || result.spec.counts_pairs()) return std::nullopt;
  return "counted this surface from centres of mass";
}

std::optional<Difference> rules_difference(const Result& first, const Result& second) {
  // An earlier result does not say whether it had walls or leaflets, but its partner does.
  const auto rule = [](const Result& result, const Result& partner) -> std::string {
    std::optional<std::string> earlier = earlier_rule(result);
    if (!earlier && is_of_earlier_release(result) && rooms_of(partner).total() > 0)
      earlier = "knew of no walls or leaflets";
    return earlier ? "an earlier release's (it " + *earlier + ")" : "today's";
  };
  if (rule(first, second) == rule(second, first)) return std::nullopt;
  return Difference{"the rule", rule(first, second), rule(second, first)};
}

std::optional<Difference> options_difference(const Result& first, const Result& second) {
  const auto ours = spell_options(first);
  const auto theirs = spell_options(second);
  const auto [a, b] = std::ranges::mismatch(ours, theirs);
  if (a == ours.end()) return std::nullopt;
  return Difference{a->first, a->second, b->second};
}

std::optional<Difference> rdfs_difference(const Result& first, const Result& second) {
  if (first.rdfs == second.rdfs) return std::nullopt;
  const std::size_t at = std::ranges::mismatch(first.rdfs, second.rdfs).in1 - first.rdfs.begin();
  const auto labels = [&](const Result& result) -> std::string {
    if (at == result.rdfs.size()) return "none";
    std::string text = fmt::format("'{}' with '{}'", result.rdfs[at].ref, result.rdfs[at].sel);
    for (const auto& [axis, label] : result.rdfs[at].axes)
      text += fmt::format(", {} {}", axis, label);
    return text;
  };
  return Difference{fmt::format("RDF {}", at + 1), labels(first), labels(second)};
}

bool is_same_trajectory(const Source& a, const Source& b) {
  return !a.files.empty() && a.files.size() == b.files.size() &&
         std::equal(a.files.begin(), a.files.end() - 1, b.files.begin(),
                    std::mem_fn(&SourceFile::has_content_of)) &&
         a.files.back().is_stage_of(b.files.back());
}

std::optional<Difference> files_difference(const Source& first, const Source& second) {
  if (is_same_trajectory(first, second)) return std::nullopt;
  if (first.files.size() != second.files.size()) {
    return Difference{"the number of trajectory files", std::to_string(first.files.size()),
                      std::to_string(second.files.size())};
  }
  for (std::size_t i = 0; i < first.files.size(); ++i) {
    if (auto found = file_difference("the trajectory", first.files[i], second.files[i]))
      return found;
  }
  return std::nullopt;
}

std::optional<Difference> unit_difference(const Source& first, const Source& second) {
  if (first.unit == second.unit || !(first.rescaled || second.rescaled)) return std::nullopt;
  const bool forgotten =
      first.format == second.format && (first.unit.empty() || second.unit.empty());
  if (!forgotten && !is_same_trajectory(first, second)) return std::nullopt;
  const auto spell_unit = [](const Source& source) {
    return source.unit.empty() ? "not given" : source.unit;
  };
  return Difference{option("unit"), spell_unit(first), spell_unit(second)};
}

std::optional<Difference> reading_difference(const Source& first, const Source& second) {
  if (auto found = file_difference(option("topology"), first.topology, second.topology))
    return found;
  if (auto found = file_difference(option("index"), first.index, second.index)) return found;
  if (auto found = unit_difference(first, second)) return found;
  if (!leave_out_alike(first, second)) {
    return Difference{compose("the number of repeats that are left out, with {} or without,",
                              option("drop_repeats")),
                      std::to_string(first.dropped_frames), std::to_string(second.dropped_frames)};
  }
  if (auto found =
          file_difference("the file of " + option("cell"), first.cell_file, second.cell_file)) {
    return found;
  }
  if (first.cell == second.cell) return std::nullopt;
  return Difference{option("cell"), spell_cell(first.cell), spell_cell(second.cell)};
}

std::string spell_job(const Result& result) {
  const Source& source = result.sources.front();
  std::string text = fmt::format("{} {} {} {} {}", result.blocks.size(), source.frames.first,
                                 source.frames.step, source.frames.count, spell_cell(source.cell));
  text += fmt::format(" {} {}", source.unit, source.dropped_frames);
  for (const auto& [name, value] : spell_options(result)) text += " " + value;
  for (const SourceFile& file : source.all_files())
    text += fmt::format(" {} {} {}", file.bytes, file.fingerprint, file.digest.value_or(0));
  return text;
}

}  // namespace gofr
