#include "gofr/analysis/results/merge.hpp"

#include <algorithm>
#include <map>
#include <numeric>

#include "gofr/analysis/results/compatibility.hpp"
#include "gofr/analysis/results/repeats.hpp"
#include "gofr/analysis/results/windows.hpp"
#include "gofr/core/error.hpp"
#include "gofr/core/lists.hpp"

namespace gofr {
namespace {

/// Results side by side, before their blocks are put in order.
struct MergeState {
  Result sum;
  /// Each source has one.
  std::vector<Origin> origins;
  /// For each block, its window in the run that counted it.
  std::vector<std::size_t> windows;
};

void refuse(const std::optional<Difference>& difference, const std::string& first,
            const std::string& second) {
  if (!difference) return;
  throw Error(
      "{0} and {1} are of different analyses: {2} is {3} in {0} and {4} in {1}{5}", first, second,
      difference->subject, difference->first, difference->second,
      difference->subject == option("rmax")
          ? compose(
                "; its default follows the cell, so give one {} to all runs that will be merged",
                option("rmax"))
          : "");
}

/// Parts at two temperatures, or of light and of heavy water, are of two systems.
std::optional<Difference> system_difference(const Spec& a, const Spec& b) {
  if (a.temperature && b.temperature && a.temperature != b.temperature)
    return Difference{option("temperature"), spell(*a.temperature), spell(*b.temperature)};
  if (a.weights && b.weights && a.isotopes != b.isotopes)
    return Difference{option("isotopes"), a.isotopes.value_or("none"), b.isotopes.value_or("none")};
  return std::nullopt;
}

/// What any part asks to be derived is derived from the sum.
void adopt_derived_options(Spec& sum, Spec part) {
  const Options theirs = part.options();
  for (const Option& ours : sum.options()) {
    if (ours.derived && !is_in_use(ours)) ours.set(find_option(theirs, ours.name).get());
  }
}

/// `windows` is the number that the part had before `set_windows`.
void add_result(Result part, Origin origin, std::size_t windows, MergeState& state) {
  Result& sum = state.sum;
  for (std::size_t b = 0; b < part.blocks.size(); ++b) {
    Block& block = part.blocks[b];
    for (FrameRun& run : block.done) run.source += sum.sources.size();
    sum.blocks.push_back(std::move(block));
    state.windows.push_back(b * windows / part.blocks.size() % part.windows());
  }
  for (Source& source : part.sources) {
    if (source.opening) {
      for (FrameRun& run : source.opening->done) run.source = sum.sources.size();
    }
    const auto same = std::ranges::find_if(
        sum.sources, [&](const Source& other) { return is_same_trajectory(source, other); });
    origin.trajectory = sum.sources.size();
    if (same != sum.sources.end()) {
      const Origin& earlier = state.origins[same - sum.sources.begin()];
      refuse(reading_difference(*same, source), earlier.name, origin.name);
      origin.trajectory = earlier.trajectory;
    }
    for (std::size_t other = 0; other < sum.sources.size(); ++other) {
      refuse(unit_difference(sum.sources[other], source), state.origins[other].name, origin.name);
    }
    state.origins.push_back(origin);
    sum.sources.push_back(std::move(source));
  }
  adopt_derived_options(sum.spec, part.spec);
  sum.stats += part.stats;
  sum.remarks += part.remarks;
  add_species(sum.species, part.species);
}

/// Only a warning, since the number of atoms may change in the course of a simulation.
void warn_of_other_system(MergeState& state) {
  const std::vector<Source>& sources = state.sum.sources;
  const auto at = std::ranges::adjacent_find(sources, std::not_equal_to{}, &Source::atoms);
  if (at == sources.end()) return;
  const Origin* origins = &state.origins[at - sources.begin()];
  if (origins[0].owner == origins[1].owner || std::min(at[0].atoms, at[1].atoms) == 0) return;
  state.sum.remarks.add(
      fmt::format("{} is of {} atoms and {} of {}; check that they are of the same system",
                  origins[0].name, at[0].atoms, origins[1].name, at[1].atoms));
}

MergeState gather(std::vector<NamedResult>& results) {
  MergeState state;
  const std::string& first = results.front().name;
  for (std::size_t owner = 0; auto& [name, result] : results) {
    // A part that is a merge itself is taken as its runs, so the order of merging does not matter.
    const std::size_t windows = result.windows();
    set_windows(result, windows_of_each_run(result));
    if (owner == 0) state.sum = {result.spec, result.length_unit, {}, result.rdfs};
    refuse(options_difference(state.sum, result), first, name);
    refuse(rdfs_difference(state.sum, result), first, name);
    refuse(system_difference(state.sum.spec, result.spec), first, name);
    if (owner > 0) refuse(rules_difference(state.sum, result), first, name);
    add_result(std::move(result), {owner++, name}, windows, state);
  }
  warn_of_other_system(state);
  return state;
}

/// Frames of one file, by their numbers in that file.
struct FileRun {
  FrameRange frames;
  std::size_t source;
  const SourceFile* file;
};

/// By the file's `first_mention`.
using FileRuns = std::map<const SourceFile*, std::vector<FileRun>>;

/// The first of a result's files that is the same file, grown or not.
const SourceFile* first_mention(const SourceFile& file, const Result& result) {
  for (const Source& source : result.sources) {
    for (const SourceFile& other : source.files) {
      if (other.is_stage_of(file)) return &other;
    }
  }
  return &file;
}

void add_by_file(const Result& result, const FrameRun& run, FileRuns& runs) {
  for (const auto& [file, frames] : result.sources[run.source].by_file(run.frames))
    runs[first_mention(*file, result)].push_back({frames, run.source, file});
}

FileRuns done_by_file(const Result& result) {
  FileRuns runs;
  for (const Block& block : result.blocks) {
    for (const FrameRun& run : block.done) add_by_file(result, run, runs);
  }
  for (auto& [file, own] : runs) {
    std::ranges::sort(own, {},
                      [](const FileRun& run) { return std::pair(run.frames.first, run.source); });
  }
  return runs;
}

void refuse_same_numbers(std::span<const Origin> origins, const std::vector<FileRun>& runs) {
  for (auto a = runs.begin(); a != runs.end(); ++a) {
    for (auto b = a + 1; b != runs.end() && b->frames.first <= a->frames.last(); ++b) {
      if (origins[a->source].owner == origins[b->source].owner) continue;
      const FrameRange both = common_frames(a->frames, b->frames);
      if (both.count == 0) continue;
      throw Error(
          "{} and {} hold the same frames, which would count twice: frame {} of {}{} is in both",
          origins[a->source].name, origins[b->source].name, both.first, a->file->path,
          a->file->path == b->file->path ? "" : " (the same file as " + b->file->path + ")");
    }
  }
}

/// Whether the frames that were chosen for a source are done, be it by another run.
bool is_covered(const Result& sum, std::size_t source, const FileRuns& done) {
  FileRuns chosen;
  add_by_file(sum, {source, sum.sources[source].frames}, chosen);
  for (const auto& [file, wanted] : chosen) {
    if (!done.contains(file)) return false;
    for (const FileRun& run : wanted) {
      const auto in_both = [&](auto& other) {
        return common_frames(run.frames, other.frames).count;
      };
      if (sum_over(done.at(file), in_both) < run.frames.count) return false;
    }
  }
  return !chosen.empty();
}

/// From the first frame of a block to its last, in the trajectory where it begins.
struct Span {
  std::size_t trajectory;
  std::size_t first;
  std::size_t last;

  auto operator<=>(const Span&) const = default;
};

Span span_of(const Block& block, const MergeState& state) {
  Span span{state.origins[block.done.front().source].trajectory, SIZE_MAX, 0};
  for (const FrameRun& run : block.done) {
    if (state.origins[run.source].trajectory != span.trajectory) continue;
    span.first = std::min(span.first, run.frames.first);
    span.last = std::max(span.last, run.frames.last());
  }
  return span;
}

// Blocks that take turns at the frames of one stretch of time are one sample, not several.
void order_blocks(std::vector<Block>& blocks, const MergeState& state) {
  std::multimap<Span, Block> ordered;
  for (Block& block : blocks) {
    const Span span = span_of(block, state);
    ordered.emplace(span, std::move(block));
  }
  blocks.clear();
  Span open{SIZE_MAX, 0, 0};
  for (auto& [span, block] : ordered) {
    if (span.trajectory == open.trajectory && (std::midpoint(span.first, span.last) < open.last ||
                                               std::midpoint(open.first, open.last) > span.first)) {
      blocks.back() += block;
      open.last = std::max(open.last, span.last);
    } else {
      blocks.push_back(std::move(block));
      open = span;
    }
  }
}

/// Returns, for each source, the frames of all the runs that take turns with it in its windows.
std::vector<std::vector<FrameRange>> find_turns(const MergeState& state,
                                                std::span<const std::size_t> slices) {
  const std::vector<Source>& sources = state.sum.sources;
  std::vector<std::vector<FrameRange>> turns(sources.size());
  for (std::size_t a = 0; a < sources.size() && state.sum.spec.windows; ++a) {
    const FrameRange& own = sources[a].frames;
    const auto is_near = [&](std::size_t x, std::size_t y) {
      return x < y + own.step && y < x + own.step;
    };
    for (std::size_t b = 0; b < sources.size(); ++b) {
      const FrameRange& other = sources[b].frames;
      if (state.origins[a].trajectory == state.origins[b].trajectory && slices[a] == slices[b] &&
          other.step == own.step && is_near(own.first, other.first) &&
          is_near(own.last(), other.last()) && std::ranges::count(turns[a], other) == 0) {
        turns[a].push_back(other);
      }
    }
  }
  return turns;
}

/// Returns the window that a frame has in one run over the frames of all these.
std::size_t window_among(std::span<const FrameRange> turns, std::size_t frame,
                         std::size_t windows) {
  std::size_t before = 0;
  std::size_t all = 0;
  for (const FrameRange& turn : turns) {
    before += std::min(turn.count, ceil_div(frame - std::min(frame, turn.first), turn.step));
    all += turn.count;
  }
  return before * windows / all;
}

/// Puts each block into the window that it has in the sum, and gives the sum those windows. Of runs
/// that take turns, only a block of one frame is sure to lie in one window of the whole.
std::vector<std::vector<Block>> sort_into_windows(MergeState& state) {
  Result& sum = state.sum;
  const std::vector<std::size_t> slices = number_slices(sum);
  std::vector<std::vector<Block>> windows((std::ranges::max(slices) + 1) * sum.windows());
  const std::vector<std::vector<FrameRange>> turns = find_turns(state, slices);
  for (std::size_t b = 0; b < sum.blocks.size(); ++b) {
    if (sum.blocks[b].done.empty()) continue;
    const auto& [source, frames] = sum.blocks[b].done.front();
    const std::size_t window = sum.blocks[b].frames() == 1 && turns[source].size() > 1
                                   ? window_among(turns[source], frames.first, sum.windows())
                                   : state.windows[b];
    windows[slices[source] * sum.windows() + window].push_back(std::move(sum.blocks[b]));
  }
  sum.blocks.clear();
  set_windows(sum, windows.size());
  return windows;
}

}  // namespace

Result merge(std::vector<NamedResult> results, std::optional<std::size_t> blocks) {
  if (results.empty()) throw UsageError("there are no results to merge");
  if (blocks == 0U) throw UsageError(option("blocks") + " must be at least 1");
  // Its empty blocks stay, so that it can still be resumed.
  if (results.size() == 1 && !blocks) return std::move(results.front().result);
  const std::vector complete = transformed(results, [](auto& one) { return one.result.complete; });

  MergeState state = gather(results);
  Result& sum = state.sum;
  const FileRuns done = done_by_file(sum);
  for (const auto& [file, runs] : done) refuse_same_numbers(state.origins, runs);
  settle_repeats(sum, state.origins);
  for (std::size_t source = 0; source < sum.sources.size() && sum.complete; ++source) {
    sum.complete = complete[state.origins[source].owner] || is_covered(sum, source, done);
  }

  std::vector<std::vector<Block>> windows = sort_into_windows(state);
  const std::size_t room = max_block_values / (sum.rdfs.size() * sum.geometry().size());
  std::size_t most = 0;
  for (std::vector<Block>& own : windows) {
    order_blocks(own, state);
    join_neighbours(own, blocks.value_or(std::max<std::size_t>(room, 1)));
    most = std::max(most, own.size());
  }
  sum.check_size(most * windows.size());
  for (std::vector<Block>& own : windows) {
    const std::size_t end = sum.blocks.size() + most;
    std::ranges::move(own, std::back_inserter(sum.blocks));
    sum.grow_to(end);
  }
  return std::move(sum);
}

}  // namespace gofr
