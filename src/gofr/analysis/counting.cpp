#include "gofr/analysis/counting.hpp"

#include <algorithm>
#include <utility>

#include "gofr/analysis/picking.hpp"

namespace gofr {
namespace {

/// Replaces each value of type T in the blocks with its sum over the ranks, in one message.
template <class T>
void add_up_sums(Team& team, Result& result) {
  const auto for_each_value = [&](const auto& action) {
    for (Block& block : result.blocks) {
      for (RdfSums& s : block.sums) {
        if constexpr (std::is_integral_v<T>) {
          std::ranges::for_each(s.counts, action);
          std::ranges::for_each(s.excluded, action);
          for (T* value : {&s.ref_atoms, &s.sel_atoms, &s.shared_atoms, &s.frames}) action(*value);
        } else {
          for (T* value : {&s.pair_density, &s.ref_density, &s.sel_density}) action(*value);
        }
      }
    }
  };
  std::vector<T> values;
  for_each_value([&](T value) { values.push_back(value); });
  team.add_up(std::span(values));
  auto next = values.begin();
  for_each_value([&](T& value) { value = *next++; });
}

void join_frames(Team& team, Result& result) {
  struct Done {
    std::size_t block;
    FrameRun run;
  };
  std::vector<Done> done;
  for (std::size_t b = 0; b < result.blocks.size(); ++b) {
    for (const FrameRun& run : std::exchange(result.blocks[b].done, {})) done.push_back({b, run});
  }
  done = team.join(done);
  std::ranges::sort(done, {}, [](const Done& some) { return some.run.frames.first; });
  for (const auto& [block, run] : done) result.blocks[block].note(run);
  Source& source = result.sources.front();
  for (const std::uint64_t hash : team.join(source.frame_hashes)) source.note_hash(hash);
}

/// The ranks work at the same time, so each time is that of the slowest.
void join_efforts(Team& team, Result& result) {
  const std::vector<std::string> backends = team.gather(result.backend);
  const std::vector<std::string> devices = team.gather(result.device);
  const std::vector<std::size_t> verified = team.join(std::vector{result.verified_frames});
  result.verified_frames = 0;
  for (std::size_t r = 0; r < team.size(); ++r) {
    result.add_effort({.verified_frames = verified[r],
                       .backend = backends[r],
                       .device = devices[r],
                       .ranks = team.size()});
  }
  Timings& most = result.seconds;
  for (const Timings& own : team.join(std::vector{result.seconds})) {
    most = {std::max(most.startup, own.startup), std::max(most.read, own.read),
            std::max(most.count, own.count)};
  }
}

}  // namespace

Counting::Counting(Team& team, Watch& watch, const Frames& frames, std::vector<FrameRange> places,
                   Result blank)
    : team_(team),
      watch_(watch),
      frames_(frames),
      places_(std::move(places)),
      blocks_(blank.blocks.size()),
      own_(std::move(blank)),
      part_{own_.bins, own_.analysis, own_.length_unit, own_.sources, own_.rdfs} {}

void Counting::start(Layout layout, std::vector<RdfPlace> rdfs, const Execution& execution,
                     double pairs_per_frame) {
  const std::vector<Seat> seats = find_seats(team_);
  Execution own = share_node(execution, seats, team_.rank());
  share_ = share_frames(places_, team_.rank(), team_.size(), false);
  own.verify_frames -= std::min(own.verify_frames, share_.before);
  const double frames_each =
      static_cast<double>(count_of(places_)) / static_cast<double>(team_.size());
  watch_.run([&] {
    engine_ =
        std::make_unique<Engine>(std::move(layout), std::move(rdfs), own,
                                 pairs_per_frame * frames_each, rank_on_node(seats, team_.rank()));
  });
  engine_->describe(own_);
  // Parts add up only within one backend and kernel, so serial cannot verify one either.
  const bool verifies = team_.any(execution.verify_frames > 0);
  const bool alike = team_.agree(own_.backend + std::string(kernel_name(own_.kernel)));
  share_ = share_frames(places_, team_.rank(), team_.size(), alike && !verifies);
}

bool Counting::run(const std::function<void(Result)>& checkpoint) {
  bool unplanned = false;
  watch_.begin_progress(frames_.range.count - count_of(places_), frames_.range.count);
  watch_.run(
      [&] {
        try {
          count_share();
        } catch (const UnplannedSpecies&) {
          unplanned = true;
          watch_.halt();
        }
      },
      [&] {
        Result sum = add_up(engine_->copy_of(own_));
        team_.together([&] {
          if (team_.leads()) checkpoint(std::move(sum));
        });
      });
  return !team_.any(unplanned);
}

void Counting::count_share() {
  double done = 0;
  const auto count = [&](const FrameRange& places, Part part, const Pipeline::BlockOf& block,
                         Result& into) {
    Frames some = frames_;
    some.range = {frames_.range[places.first], frames_.range.step, places.count};
    some.part = part;
    const auto report = [&](double own, std::size_t) { watch_.report(done + own / part.count); };
    engine_->run(some, some.range, block, {report, [&] { return watch_.should_stop(); }}, into);
    done += static_cast<double>(places.count);
    return into.complete;
  };
  for (const FrameRange& places : share_.whole) {
    if (!count(places, {}, [&](std::size_t k) { return block_of(places[k]); }, own_)) return;
  }
  if (!share_.split) return;
  part_.grow_to(1);
  part_done_ =
      count({share_.split->place, 1, 1}, share_.split->part, [](std::size_t) { return 0; }, part_);
  engine_->describe(own_);
}

Result Counting::add_up(Result own) {
  if (team_.size() == 1) return own;
  std::vector<std::uint64_t> parts_done(team_.size());
  if (part_done_) parts_done[share_.split->first_rank] = 1;
  team_.add_up(std::span(parts_done));
  if (const std::optional<SplitFrame>& split = share_.split;
      split && std::cmp_equal(parts_done[split->first_rank], split->part.count)) {
    own.blocks[block_of(split->place)] += part_.blocks.front();
    for (const std::uint64_t hash : part_.sources.front().frame_hashes) {
      own.sources.front().note_hash(hash);
    }
  }
  add_up_sums<std::uint64_t>(team_, own);
  add_up_sums<double>(team_, own);
  join_frames(team_, own);
  join_efforts(team_, own);
  return own;
}

std::size_t Counting::block_of(std::size_t place) const {
  return place * blocks_ / frames_.range.count;
}

}  // namespace gofr
