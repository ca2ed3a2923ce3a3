#include "gofr/job/reduction.hpp"

#include <set>
#include <utility>

#include "gofr/core/lists.hpp"

namespace gofr {
namespace {

/// Returns the sums of each RDF in each block.
std::vector<RdfSums*> all_sums(Result& result) {
  std::vector<RdfSums*> all;
  for (Block& block : result.blocks) {
    for (RdfSums& sums : block.sums) all.push_back(&sums);
  }
  return all;
}

/// Gives an array the length of the longest that any rank has in its place. A tally is filled up
/// with zeros, and a missing density by shell with the even one.
void match_lengths(Communicator& ranks, std::span<RdfSums* const> all) {
  std::set<std::string> names;
  for (const RdfSums* sums : all) {
    for (const auto& [name, counts] : sums->tallies) names.insert(name);
  }
  for (const std::string& own : ranks.gather(join_texts(names, " "))) {
    for (const std::string_view name : split(own)) names.emplace(name);
  }
  const auto for_each_array = [&](const auto& action) {
    for (RdfSums* sums : all) {
      action(sums->shell_density, sums->pair_density);
      for (const std::string& name : names) action(sums->tallies[name], 0);
    }
  };
  std::vector<std::size_t> lengths;
  for_each_array([&](auto& array, auto) { lengths.push_back(array.size()); });
  lengths = ranks.join(lengths);
  for (auto next = lengths.begin(); next != lengths.end();)
    for_each_array(
        [&](auto& array, auto fill) { array.resize(std::max(array.size(), *next++), fill); });
}

/// Replaces each value of type T in the blocks with its sum over the ranks, in one message.
template <class T>
void add_up_sums(Communicator& ranks, std::span<RdfSums* const> all) {
  const auto for_each_value = [&](const auto& action) {
    for (RdfSums* sums : all) {
      for_each_sum([&]<class Sum>(const char*, Sum RdfSums::* sum) {
        if constexpr (std::is_same_v<Sum, T>) action(sums->*sum);
        if constexpr (std::is_base_of_v<std::vector<T>, Sum>)
          std::ranges::for_each(sums->*sum, action);
      });
      if constexpr (std::is_integral_v<T>) {
        for (auto& [name, counts] : sums->tallies) std::ranges::for_each(counts, action);
      }
    }
  };
  std::vector<T> values;
  for_each_value([&](T value) { values.push_back(value); });
  ranks.add_up(std::span(values));
  auto next = values.begin();
  for_each_value([&](T& value) { value = *next++; });
}

void join_frames(Communicator& ranks, Result& result) {
  struct Done {
    std::size_t block;
    FrameRun run;
  };
  std::vector<Done> done;
  for (std::size_t b = 0; b < result.blocks.size(); ++b) {
    for (const FrameRun& run : std::exchange(result.blocks[b].done, {})) done.push_back({b, run});
  }
  done = ranks.join(done);
  std::ranges::sort(done, {}, [](const Done& some) { return some.run.frames.first; });
  for (const auto& [block, run] : done) result.blocks[block].note(run);
  Source& source = result.sources.front();
  for (const std::uint64_t hash : ranks.join(source.frame_hashes)) source.note_hash(hash);
}

void join_marks(Communicator& ranks, Marks& marks) {
  for (const std::uint64_t key : ranks.join(marks.keys())) marks.add(key);
  for (std::optional<FrameMark>* end : {&marks.first, &marks.last}) {
    const std::vector<FrameMark> found =
        ranks.join(*end ? std::vector{**end} : std::vector<FrameMark>());
    if (!found.empty()) *end = found.front();
  }
}

/// The ranks work at the same time, so each time is that of the slowest.
void join_stats(Communicator& ranks, RunStats& stats) {
  const std::vector<std::string> backends = ranks.gather(stats.backend);
  const std::vector<std::string> devices = ranks.gather(stats.device);
  const std::vector<std::size_t> verified = ranks.join(std::vector{stats.verified_frames});
  stats.verified_frames = 0;
  for (std::size_t r = 0; r < ranks.size(); ++r) {
    stats += {backends[r], stats.kernel, devices[r], ranks.size(), verified[r]};
  }
  Timings& most = stats.seconds;
  for (const Timings& own : ranks.join(std::vector{stats.seconds})) {
    most = {std::max(most.startup, own.startup), std::max(most.read, own.read),
            std::max(most.count, own.count)};
  }
}

}  // namespace

void add_up(Communicator& ranks, Result& result) {
  if (ranks.size() == 1) return;
  Source& source = result.sources.front();
  // The opening is added up as one more block.
  if (source.opening) result.blocks.push_back(std::move(*source.opening));
  const std::vector<RdfSums*> all = all_sums(result);
  match_lengths(ranks, all);
  add_up_sums<std::uint64_t>(ranks, all);
  add_up_sums<double>(ranks, all);
  join_frames(ranks, result);
  if (source.opening) {
    source.opening = std::move(result.blocks.back());
    result.blocks.pop_back();
  }
  join_marks(ranks, source.marks);
  source.open = ranks.any(source.open);
  join_stats(ranks, result.stats);
}

}  // namespace gofr
