#include "gofr/job/shared_count.hpp"

#include <set>
#include <utility>

#include "gofr/core/lists.hpp"
#include "gofr/job/reduction.hpp"

namespace gofr {

SharedCount::SharedCount(Communicator& ranks, Monitor& monitor, Setup& setup,
                         std::span<const FrameRange> places, const Warn& warn)
    : ranks_(ranks),
      monitor_(monitor),
      frames_(setup.frames),
      accumulator_(*setup.accumulator),
      left_(sum_over(places, &FrameRange::count)),
      share_(share_frames(places, ranks.rank(), ranks.size(), false)) {
  const std::vector<Seat> seats = find_seats(ranks);
  Execution own = share_node(setup.execution, seats, ranks.rank());
  own.verify_frames -= std::min(own.verify_frames, share_.before);
  const double frames = static_cast<double>(left_) / static_cast<double>(ranks.size());
  const std::optional<PackedReader> packed = frames_.trajectory.fetch_packed(frames_.range.first);
  const double share = accumulator_.bound_spec().layout().share_of_pairs;
  const double atoms = frames * static_cast<double>(frames_.shape(0).atoms);
  const Workload workload{setup.pairs_per_frame * share * frames, rank_on_node(seats, ranks.rank()),
                          packed && packed->compressed ? atoms : 0, atoms * std::sqrt(share)};
  Message warning;
  monitor.run([&] {
    accumulator_.start(own, workload, [&](const Message& message) { warning = message; });
  });
  std::set<std::string> said{""};
  for (const std::string& code : ranks.gather(warning.code())) {
    if (said.insert(code).second) warn(Message::from_code(code));
  }
  // Parts add up only within one backend and kernel, so serial cannot verify one either.
  const RunStats& stats = accumulator_.state().stats;
  const bool verifies = ranks.any(setup.execution.verify_frames > 0);
  const bool alike = ranks.agree(stats.backend + std::string(kernel_name(stats.kernel)));
  share_ = share_frames(places, ranks.rank(), ranks.size(), alike && !verifies);
}

bool SharedCount::run(const std::function<void(Result)>& checkpoint) {
  bool unforeseen = false;
  monitor_.begin_progress(frames_.range.count - left_, frames_.range.count);
  monitor_.run(
      [&] {
        try {
          count_share();
        } catch (const UnforeseenSpecies&) {
          unforeseen = true;
          monitor_.halt();
        }
      },
      [&] {
        Result so_far = sum();
        ranks_.on_leader([&] { checkpoint(std::move(so_far)); });
      });
  return !ranks_.any(unforeseen);
}

void SharedCount::count_share() {
  double done = 0;
  const auto count = [&](const FrameRange& places, Part part) {
    Frames some = frames_;
    some.range = {frames_.range[places.first], frames_.range.step, places.count};
    some.part = part;
    const auto report = [&](double own, std::size_t) { monitor_.report(done + own / part.count); };
    const bool all =
        accumulator_.accumulate(some, {report, [&] { return monitor_.should_stop(); }});
    done += static_cast<double>(places.count);
    return all;
  };
  for (const FrameRange& places : share_.whole) {
    if (!count(places, {})) return;
  }
  if (!share_.split) return;
  std::unique_lock lock(part_mutex_);
  before_part_ = accumulator_.result();
  lock.unlock();
  const bool whole = count({share_.split->place, 1, 1}, share_.split->part);
  lock.lock();
  part_done_ = whole;
}

Result SharedCount::sum() {
  const std::scoped_lock lock(part_mutex_);
  Result own = accumulator_.result();
  Counts parts_done(ranks_.size());
  if (part_done_) parts_done[share_.split->first_rank] = 1;
  ranks_.add_up(std::span(parts_done));
  if (before_part_ &&
      std::cmp_less(parts_done[share_.split->first_rank], share_.split->part.count)) {
    own.blocks = before_part_->blocks;
    own.sources = before_part_->sources;
  }
  add_up(ranks_, own);
  return own;
}

}  // namespace gofr
