#include "gofr/analysis/results/repeats.hpp"

#include <unordered_map>

namespace gofr {
namespace {

/// A run that goes on from another's last positions may start its clock anew.
bool has_frame(const Source& source, const FrameMark& frame) {
  const std::optional<FrameMark>& last = source.marks.last;
  return source.marks.has(frame) || (last && last->hash == frame.hash && frame.tick <= last->tick);
}

bool take_out_opening(Result& sum, std::size_t s) {
  Source& source = sum.sources[s];
  for (Block& block : sum.blocks) {
    const auto run = std::ranges::find_if(block.done, [&](const FrameRun& some) {
      return some.source == s && some.frames.first == 0;
    });
    if (run == block.done.end()) continue;
    run->frames = {run->frames.step, run->frames.step, run->frames.count - 1};
    if (run->frames.count == 0) block.done.erase(run);
    for (std::size_t i = 0; i < block.sums.size(); ++i) block.sums[i] -= source.opening->sums[i];
    source.marks.erase_first();
    source.opening.reset();
    return true;
  }
  return false;
}

void take_out_repeated_openings(Result& sum, std::span<const Origin> origins) {
  std::size_t count = 0;
  // Of two equal frames, that of the earlier source stays.
  for (std::size_t s = sum.sources.size(); s-- > 0;) {
    const Source& source = sum.sources[s];
    if (!source.opening || !source.marks.first || !source.has_telling_marks()) continue;
    for (std::size_t other = 0; other < sum.sources.size(); ++other) {
      if (origins[other].owner == origins[s].owner ||
          !has_frame(sum.sources[other], *source.marks.first))
        continue;
      count += take_out_opening(sum, s) ? 1 : 0;
      break;
    }
  }
  if (count == 0) return;
  sum.remarks.add(
      note(fmt::format("the first frame of {} run{} is also in another, and counts once", count,
                       count == 1 ? "" : "s")));
}

void refuse_shared_marks(const Result& sum, std::span<const Origin> origins) {
  std::unordered_map<std::uint64_t, std::size_t> holders;
  for (std::size_t s = 0; s < sum.sources.size(); ++s) {
    if (!sum.sources[s].has_telling_marks()) continue;
    for (const std::uint64_t key : sum.sources[s].marks.keys()) {
      const Origin& holder = origins[holders.emplace(key, s).first->second];
      if (holder.owner == origins[s].owner) continue;
      throw Error(
          "{} and {} hold the same frames, which would count twice: some have the same clock and "
          "the same positions in both; name their files in one run, which counts each frame once, "
          "or keep the runs apart with {}",
          holder.name, origins[s].name, option("start"));
    }
  }
}

/// Marks cannot tell this, as each format rounds the positions in its own way.
bool may_be_converted(const Source& a, const Source& b) {
  return a.times && b.times && a.format != b.format && a.times->first < b.times->last &&
         b.times->first < a.times->last;
}

// Without a clock, one frame in common is no sign, since replicas share their first.
bool share_hashes(const Source& a, const Source& b) {
  if (a.has_telling_marks() && b.has_telling_marks()) return false;
  std::vector<std::uint64_t> both;
  std::ranges::set_intersection(a.frame_hashes, b.frame_hashes, std::back_inserter(both));
  const bool lone_frames =
      a.files.empty() && b.files.empty() && a.frames.count + b.frames.count == 2;
  return both.size() >= (lone_frames ? 1 : 2);
}

}  // namespace

void settle_repeats(Result& sum, std::span<const Origin> origins) {
  const std::vector<Source>& sources = sum.sources;
  const auto refuse_any_two = [&](const char* fact, const auto& holds) {
    for (std::size_t b = 0; b < origins.size(); ++b) {
      for (std::size_t a = 0; a < b; ++a) {
        if (origins[a].owner != origins[b].owner && holds(a, b))
          throw Error("{} and {} {}", origins[a].name, origins[b].name, fact);
      }
    }
  };
  take_out_repeated_openings(sum, origins);
  refuse_any_two(
      "are of the same times in two formats, so they may be one run, whose frames would count "
      "twice; name their files in one run, which tells that from replicas",
      [&](std::size_t a, std::size_t b) { return may_be_converted(sources[a], sources[b]); });
  refuse_shared_marks(sum, origins);
  refuse_any_two(
      "hold the same frames, which would count twice: several have the same positions in both",
      [&](std::size_t a, std::size_t b) {
        return origins[a].trajectory != origins[b].trajectory &&
               share_hashes(sources[a], sources[b]);
      });
}

}  // namespace gofr
