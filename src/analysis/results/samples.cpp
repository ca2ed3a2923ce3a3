#include "gofr/analysis/results/samples.hpp"

#include "gofr/analysis/results/compatibility.hpp"
#include "gofr/core/lists.hpp"

namespace gofr {
namespace {

/// Gives each block to the sample that its middle frame has in a plain run, and skips no sample.
void cut_as_one_run(Sample blocks, bool affords_full, std::vector<Sample>& samples) {
  const std::size_t frames = sum_over(blocks, &Block::frames);
  const std::size_t count = usual_blocks(frames, affords_full);
  std::size_t place = 0;
  std::size_t begun = 0;
  for (const Block& block : blocks) {
    if (blocks.size() <= count || (place + (block.frames() - 1) / 2) * count / frames >= begun) {
      samples.emplace_back(&block, 1);
      ++begun;
    } else {
      samples.back() = {samples.back().data(), samples.back().size() + 1};
    }
    place += block.frames();
  }
}

}  // namespace

bool affords_full_blocks(const Result& result, std::size_t frames) {
  // An RDF's other sums cost as much as so many bins.
  constexpr std::size_t overhead = 30;
  // The further blocks of a bin take about 1 µs to derive and to write, so these take 20 ms. Beyond
  // them, each bin needs so many atoms to count, and the most take 160 MB.
  constexpr std::size_t free_values = 20'000;
  constexpr std::size_t atoms_for_value = 500;
  constexpr std::size_t most_values = 1'000'000;
  return result.rdfs.size() * (result.geometry().size() + overhead) <=
         std::clamp(frames * result.sources.front().atoms / atoms_for_value, free_values,
                    most_values);
}

std::size_t usual_blocks(std::size_t frames, bool affords_full) {
  return std::min(frames, affords_full && frames >= fewest_to_correlate ? full_blocks : few_blocks);
}

// A merge puts the blocks of one trajectory side by side, and any empty ones last.
std::vector<Sample> samples_in(const Result& result, std::size_t window) {
  std::vector<Sample> samples;
  for (Sample rest = result.blocks_in(window); !rest.empty();) {
    std::size_t size = 1;
    bool is_sliced = false;
    if (result.sources.size() > 1 && !rest.front().done.empty()) {
      const std::size_t first = rest.front().done.front().source;
      const auto is_other = [&](const FrameRun& run) { return run.source != first; };
      for (size = 0; size < rest.size() && !rest[size].done.empty(); ++size) {
        const FrameRun& run = rest[size].done.front();
        if (is_other(run) && !is_same_trajectory(result.sources[first], result.sources[run.source]))
          break;
        is_sliced = is_sliced || std::ranges::any_of(rest[size].done, is_other);
      }
    }
    if (is_sliced) {
      const std::size_t frames = sum_over(result.sources, [](auto& s) { return s.frames.count; });
      cut_as_one_run(rest.first(size), affords_full_blocks(result, frames), samples);
    }
    for (std::size_t b = 0; b < size && !is_sliced; ++b) samples.push_back(rest.subspan(b, 1));
    rest = rest.subspan(size);
  }
  return samples;
}

const RdfSums& sums_of(Sample sample, std::size_t rdf, RdfSums& room) {
  if (sample.size() == 1) return sample.front().sums[rdf];
  room = sample.front().sums[rdf];
  for (const Block& block : sample.subspan(1)) room += block.sums[rdf];
  return room;
}

}  // namespace gofr
