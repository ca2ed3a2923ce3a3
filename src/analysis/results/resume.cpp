#include "gofr/analysis/results/resume.hpp"

#include <algorithm>
#include <utility>

#include "gofr/analysis/results/compatibility.hpp"
#include "gofr/core/error.hpp"

namespace gofr {
namespace {

std::string spell(const FrameRange& frames) {
  return fmt::format("frames {} to {} in steps of {}", frames.first, frames.last(), frames.step);
}

std::optional<Difference> job_difference(const Result& saved, const Result& fresh) {
  const Source& then = saved.sources.front();
  const Source& now = fresh.sources.front();
  if (auto found = files_difference(then, now)) return found;
  if (auto found = reading_difference(then, now)) return found;
  if (then.frames.count != now.frames.count ||
      common_frames(then.frames, now.frames).count != now.frames.count) {
    const bool grown = now.files.back().bytes > then.files.back().bytes &&
                       now.files.back().frames > then.files.back().frames;
    const Message remedy = compose(" (the trajectory has grown; add {})",
                                   option("stop", std::to_string(then.frames.last() + 1)));
    return Difference{compose("the choice of {}, {} and {}, or of {} and {},", option("start"),
                              option("stop"), option("step"), option("begin"), option("end")),
                      spell(then.frames), spell(now.frames) + (grown ? remedy : "")};
  }
  if (auto found = options_difference(saved, fresh)) return found;
  if (auto found = rules_difference(saved, fresh)) return found;
  if (auto found = rdfs_difference(saved, fresh); found && !fresh.spec.partials) return found;
  if (saved.blocks.size() == fresh.blocks.size()) return std::nullopt;
  return Difference{option("blocks"), std::to_string(saved.blocks_in(0).size()),
                    std::to_string(fresh.blocks_in(0).size())};
}

void sort_runs(std::vector<FrameRun>& runs) {
  std::ranges::sort(runs, {}, [](const FrameRun& run) { return run.frames.first; });
}

[[noreturn]] void refuse_earlier_release(const std::string& name, std::string_view choice) {
  throw Error(
      "{}: cannot be resumed: it was made by an earlier release of gofr, and this version {}; "
      "start anew without {}",
      name, choice, option("resume"));
}

bool take_same_frames(const Source& a, const Source& b) {
  return std::ranges::equal(a.by_file(a.frames), b.by_file(b.frames),
                            [](const FramesOfFile& one, const FramesOfFile& other) {
                              return one.file->is_stage_of(*other.file) &&
                                     one.frames == other.frames;
                            });
}

bool have_same_counts(const RdfSums& a, const RdfSums& b) {
  bool same = true;
  for_each_sum([&]<class T>(const char*, T RdfSums::* sum) {
    if constexpr (std::is_floating_point_v<T>) {
      same = same && std::abs(a.*sum - b.*sum) <= 1e-9 * std::abs(b.*sum);
    } else {
      same = same && a.*sum == b.*sum;
    }
  });
  return same;
}

/// Throws Error if `saved` is of an earlier release, and this one takes other frames from the same
/// files. If it takes the same, `saved` gets its account of the files.
void adopt_account_of_frames(Result& saved, const std::string& name, const Result& fresh) {
  Source& then = saved.sources.front();
  const Source& now = fresh.sources.front();
  if (then.rules == current_rules || saved.sources.size() > 1 ||
      !std::ranges::is_permutation(then.files, now.files, std::mem_fn(&SourceFile::is_stage_of))) {
    return;
  }
  const auto is_alike = [](const SourceFile& a, const SourceFile& b) {
    return a.is_stage_of(b) && (a.bytes != b.bytes || a.frames == b.frames);
  };
  if (std::ranges::equal(then.files, now.files, is_alike)) return;
  // Version 2 does not say which frames it dropped, so the recount has to tell.
  const bool is_same = then.dropped_frames > 0 ? then.dropped_frames == now.dropped_frames &&
                                                     is_same_trajectory(then, now)
                                               : take_same_frames(then, now);
  if (!is_same) {
    refuse_earlier_release(name,
                           "would choose the frames differently: it puts files in order of time, "
                           "counts a repeat once and leaves out a frame that is cut short");
  }
  then.files = now.files;
  then.dropped_frames = now.dropped_frames;
}

/// If `fresh` stops earlier than `saved`, but after all the frames that are done, `saved` gets its
/// choice of frames. That lets a run finish short of a damaged frame.
void stop_earlier(Result& saved, const Result& fresh) {
  FrameRange& then = saved.sources.front().frames;
  const FrameRange& now = fresh.sources.front().frames;
  // Fewer frames would make other windows.
  if (saved.spec.windows) return;
  if (now.first != then.first || now.step != then.step || now.count >= then.count) return;
  for (const Block& block : saved.blocks) {
    for (const FrameRun& run : block.done) {
      if (run.frames.last() > now.last()) return;
    }
  }
  then = now;
  // There are never more blocks than frames.
  if (fresh.blocks.size() == now.count) join_neighbours(saved.blocks, now.count);
}

}  // namespace

void check_species(const Result& saved, const std::string& name, const Result& fresh) {
  if (saved.sources.front().rules == current_rules) return;
  for (const RdfLabels& labels : saved.rdfs) {
    if (std::ranges::find(fresh.rdfs, labels.ref, &RdfLabels::ref) != fresh.rdfs.end()) continue;
    refuse_earlier_release(name, fmt::format("finds no atoms of '{}'", labels.ref));
  }
}

std::vector<FrameRange> places_to_recount(const Result& saved) {
  // An atom that is chosen by where it is may differ in only some of the frames.
  constexpr std::size_t fewest_frames = 16;
  const Source& source = saved.sources.front();
  std::vector<FrameRange> places;
  std::size_t frames = 0;
  for (auto block = saved.blocks.rbegin();
       source.rules != current_rules && block != saved.blocks.rend() && frames < fewest_frames;
       ++block) {
    for (const FrameRun& run : block->done) {
      places.push_back(
          {(run.frames.first - source.frames.first) / source.frames.step, 1, run.frames.count});
    }
    frames += block->frames();
  }
  std::ranges::sort(places, {}, &FrameRange::first);
  return places;
}

void check_recount(const Result& saved, const std::string& name, const Result& recounted) {
  // An earlier stop moves the ends of the blocks, so only their totals can be compared.
  Block then = saved.empty_block();
  Block now = then;
  for (const Block& block : recounted.blocks) now += block;
  for (std::size_t b = saved.blocks.size(); b-- > 0 && then.sums[0].frames < now.sums[0].frames;)
    then += saved.blocks[b];
  // No earlier release pooled the sites of a surface, and that changes none of their own sums.
  for (std::size_t i = 0; i < now.sums.size(); ++i) {
    std::erase_if(now.sums[i].tallies, [&](const auto& one) {
      return one.first.starts_with("pooled_") && !then.sums[i].tallies.contains(one.first);
    });
  }
  if (std::ranges::equal(then.sums, now.sums, have_same_counts)) return;
  if (rules_difference(saved, recounted))
    refuse_earlier_release(name, "keeps other sums for walls, clusters and leaflets");
  refuse_earlier_release(
      name,
      "would choose the atoms, their bonds or the cell differently: a recount of "
      "its last frames gives other sums");
}

void prepare_to_resume(Result& saved, const std::string& name, const Result& fresh) {
  adopt_account_of_frames(saved, name, fresh);
  stop_earlier(saved, fresh);
  if (saved.sources.size() > 1) {
    throw Error(name + ": is a merge of several runs; resume each of those, and merge them again");
  }
  if (const std::optional<Difference> found = job_difference(saved, fresh)) {
    const bool is_older = saved.sources.front().rules != current_rules;
    throw Error(
        "{}: cannot be resumed: {} was {}, and is now {}; give the inputs and options that it was "
        "made with, or start anew without {}{}",
        name, found->subject, found->first, found->second, option("resume"),
        is_older ? "; it is of an earlier release, whose defaults may have differed" : "");
  }
  try {
    places_left(saved);
  } catch (const Error& error) {
    throw Error(name + ": is damaged: " + error.message());
  }
}

std::vector<FrameRange> places_left(const Result& result) {
  const FrameRange& chosen = result.sources.front().frames;
  std::vector<FrameRun> done;
  for (const Block& block : result.blocks) {
    done.insert(done.end(), block.done.begin(), block.done.end());
  }
  sort_runs(done);
  std::vector<FrameRange> left;
  std::size_t next = 0;
  for (const auto& [source, frames] : done) {
    const std::size_t place = (frames.first - chosen.first) / chosen.step;
    if (place < next || (frames.count > 1 && frames.step != chosen.step))
      throw Error("its runs of frames overlap at frame {}", frames.first);
    if (place > next) left.push_back({next, 1, place - next});
    next = place + frames.count;
  }
  if (next < chosen.count) left.push_back({next, 1, chosen.count - next});
  return left;
}

void add_run(Result& result, const Result& more) {
  for (std::size_t b = 0; b < result.blocks.size(); ++b) {
    Block& block = result.blocks[b];
    block += more.blocks[b];
    sort_runs(block.done);
    for (const FrameRun& run : std::exchange(block.done, {})) block.note(run);
  }
  Source& source = result.sources.front();
  const Source& other = more.sources.front();
  for (const std::uint64_t hash : other.frame_hashes) source.note_hash(hash);
  source.marks += other.marks;
  source.open = source.open || other.open;
  source.mixture = source.mixture || other.mixture;
  if (other.opening && !other.opening->done.empty()) source.opening = other.opening;
}

}  // namespace gofr
