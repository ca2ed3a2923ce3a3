#include "gofr/input/trajectory/timeline.hpp"

#include <map>
#include <numeric>
#include <set>

#include "gofr/core/lists.hpp"
#include "gofr/core/note.hpp"
#include "gofr/input/trajectory/clocks.hpp"
#include "gofr/input/trajectory/frame_identity.hpp"
#include "gofr/input/trajectory/split_frames.hpp"

namespace gofr {
namespace {

// Comparing frames with this many atoms in all takes a few milliseconds.
constexpr std::size_t atoms_worth_comparing = 200'000;
// A frame is compared with this many of the first and of the last that share its clock.
constexpr std::size_t most_rivals = 32;
constexpr std::size_t most_named_restarts = 5;

/// Frames through which the clock runs on, or the frames of a file that has none.
struct Stretch {
  std::size_t first;
  std::size_t last;
};

/// Frames with one time, or with one step, in ascending order.
using Contemporaries = std::vector<std::size_t>;

class TimelineMaker {
 public:
  TimelineMaker(Trajectory& trajectory, std::span<const PartTraits> parts)
      : trajectory_(trajectory),
        parts_(parts),
        ends_(trajectory.file_sizes()),
        ticks_(read_ticks(trajectory)),
        left_out_(ticks_.size()) {
    std::inclusive_scan(ends_.begin(), ends_.end(), ends_.begin());
    find_stretches();
  }

  Timeline make(bool drop_superseded, const Warn& warn) {
    refuse_split_frames(trajectory_, possible_pieces());
    if (drop_superseded) leave_out_superseded(warn);
    if (stretches_.size() > 1) leave_out_repeats();
    for (std::size_t s = 1; s < stretches_.size(); ++s) look_at_join(s, drop_superseded);
    trajectory_.rest();
    report(drop_superseded, warn);
    Timeline timeline;
    for (std::size_t f = 0; f < ticks_.size(); ++f) {
      if (left_out_[f]) timeline.left_out.push_back(f);
      if (!left_out_[f]) timeline.ticks.push_back(ticks_[f].value());
    }
    return timeline;
  }

 private:
  void find_stretches() {
    std::size_t first = 0;
    for (std::size_t p = 0; p < parts_.size(); first = ends_[p++]) {
      for (std::size_t f = first; f < ends_[p]; ++f) {
        if (parts_[p].is_copy) {
          leave_out_repeat(f, std::nullopt);
        } else if (f > 0 && !left_out_[f - 1] && runs_on(f, f == first, ends_[p] - first == 1)) {
          stretches_.back().last = f;
        } else {
          stretches_.push_back({f, f});
        }
      }
    }
  }

  /// Each file starts a stretch, unless there is a file for each frame.
  [[nodiscard]] bool runs_on(std::size_t frame, bool starts_file, bool is_alone) const {
    const std::partial_ordering order = compare_ticks(ticks_[frame - 1], ticks_[frame]);
    if (starts_file) return is_alone && order < 0;
    // Late in a long run, neighbouring times differ by no more than their rounding.
    return order < 0 || order == std::partial_ordering::unordered ||
           ticks_[frame - 1].time < ticks_[frame].time;
  }

  /// Returns the frames at which the atoms of another processor could begin.
  [[nodiscard]] std::vector<std::size_t> possible_pieces() const {
    std::vector<std::size_t> frames;
    for (const Stretch& stretch : stretches_) {
      frames.push_back(stretch.first);
      if (stretch.last > stretch.first && !ticks_[stretch.first].runs())
        frames.push_back(stretch.first + 1);
    }
    return frames;
  }

  [[nodiscard]] FrameIn located(std::size_t frame) const {
    return {trajectory_, frame,
            parts_[std::ranges::upper_bound(ends_, frame) - ends_.begin()].format};
  }

  [[nodiscard]] std::size_t stretch_of(std::size_t frame) const {
    return std::ranges::lower_bound(stretches_, frame, {}, &Stretch::last) - stretches_.begin();
  }

  void leave_out_repeat(std::size_t frame, std::optional<std::size_t> original) {
    left_out_[frame] = true;
    ++repeats_;
    if (!first_repeat_ || frame < first_repeat_->first) first_repeat_ = {frame, original};
  }

  /// Returns the frame of the stretch before that stretch `s` takes up again, as a run does that
  /// goes on from a checkpoint. One that goes back to the very first frame is another run.
  [[nodiscard]] std::optional<std::size_t> checkpoint_of(std::size_t s) const {
    const Stretch& before = stretches_[s - 1];
    if (compare_ticks(ticks_[stretches_[s].last], ticks_[before.last]) < 0) return std::nullopt;
    for (std::size_t f = before.last; f > before.first; --f) {
      const std::partial_ordering order = compare_ticks(ticks_[f], ticks_[stretches_[s].first]);
      if (order == 0) return f;
      if (!(order > 0)) break;
    }
    return std::nullopt;
  }

  void leave_out_superseded(const Warn& warn) {
    std::vector<std::string> places;
    std::size_t count = 0;
    for (std::size_t s = 1; s < stretches_.size(); ++s) {
      const std::optional<std::size_t> from = checkpoint_of(s);
      if (!from) continue;
      const std::size_t last = stretches_[s - 1].last;
      for (std::size_t f = *from; f <= last; ++f, ++count) left_out_[f] = true;
      places.push_back(trajectory_.where(*from) +
                       (last > *from ? " to " + trajectory_.where(last) : ""));
    }
    if (places.empty()) return;
    if (places.size() > most_named_restarts) {
      places[most_named_restarts] = fmt::format("{} more", places.size() - most_named_restarts);
      places.resize(most_named_restarts + 1);
    }
    warn(note(compose("{} dropped {} that a restart wrote anew: {}", option("drop_repeats"),
                      count_frames(count), join_texts(places, "; "))));
  }

  /// Adds each set of frames from several stretches that `clock` does not tell apart.
  void add_contemporaries(double Tick::* clock, std::set<Contemporaries>& all) const {
    std::vector<std::pair<double, std::size_t>> sorted;
    for (std::size_t f = 0; f < ticks_.size(); ++f) {
      if (!left_out_[f] && !std::isnan(ticks_[f].*clock)) sorted.emplace_back(ticks_[f].*clock, f);
    }
    if (!std::ranges::is_sorted(sorted)) std::ranges::sort(sorted);
    for (auto from = sorted.begin(), to = from; from != sorted.end(); from = to) {
      to = std::find_if_not(from, sorted.end(), [&](const auto& next) {
        return clock == &Tick::time ? is_same_time(next.first, from->first)
                                    : next.first == from->first;
      });
      if (to - from == 1) continue;
      Contemporaries frames(to - from);
      std::transform(from, to, frames.begin(), [](const auto& entry) { return entry.second; });
      std::ranges::sort(frames);
      if (stretch_of(frames.front()) != stretch_of(frames.back())) all.insert(std::move(frames));
    }
  }

  /// Replicas share every time, and comparing all their frames would read each twice. Two runs
  /// that have parted never meet again, so the first frames that they share and the last decide
  /// whether the rest need a look.
  void leave_out_repeats() {
    std::set<Contemporaries> all;
    add_contemporaries(&Tick::time, all);
    add_contemporaries(&Tick::step, all);
    std::vector<std::set<std::size_t>> shared(stretches_.size());
    std::size_t count = 0;
    for (const Contemporaries& frames : all) {
      for (const std::size_t f : frames) shared[stretch_of(f)].insert(f);
      count += frames.size();
    }
    if (count == 0) return;
    std::set<std::size_t> probes;
    for (const std::set<std::size_t>& own : shared) {
      if (own.empty()) continue;
      probes.insert({*own.begin(), *std::next(own.begin(), own.size() > 1 ? 1 : 0), *own.rbegin()});
    }
    std::set<Contemporaries> probed;
    std::ranges::copy_if(all, std::inserter(probed, probed.end()), [&](const auto& frames) {
      return std::ranges::any_of(frames, [&](std::size_t f) { return probes.contains(f); });
    });
    compare(probed);
    const auto repeats_past_first = [&](const std::set<std::size_t>& own) {
      return std::ranges::any_of(own,
                                 [&](std::size_t f) { return f != *own.begin() && left_out_[f]; });
    };
    if (count * sketches_.begin()->second.info.atoms <= atoms_worth_comparing ||
        std::ranges::any_of(shared, repeats_past_first)) {
      compare(all);
    }
  }

  void compare(const std::set<Contemporaries>& sets) {
    // A compressed file can be read only in order.
    std::set<std::size_t> needed;
    for (const Contemporaries& frames : sets) needed.insert(frames.begin(), frames.end());
    add_sketches(transformed(needed, [&](std::size_t f) { return located(f); }), sketches_);
    for (const Contemporaries& frames : sets) {
      std::vector<std::size_t> rivals;
      for (const std::size_t f : frames) {
        if (left_out_[f]) continue;
        const auto original = std::ranges::find_if(rivals, [&](std::size_t rival) {
          return stretch_of(rival) != stretch_of(f) &&
                 sketches_.at(rival).is_same_as(sketches_.at(f));
        });
        if (original != rivals.end()) {
          leave_out_repeat(f, *original);
          continue;
        }
        if (rivals.size() == 2 * most_rivals) rivals.erase(rivals.begin() + most_rivals);
        rivals.push_back(f);
      }
    }
  }

  [[nodiscard]] bool are_same(std::size_t a, std::size_t b) const {
    if (sketches_.contains(a) && sketches_.contains(b))
      return sketches_.at(a).is_same_as(sketches_.at(b));
    return same_positions(located(a), located(b));
  }

  /// A run may go on from the last positions with a clock that starts anew, or with none.
  void look_at_join(std::size_t s, bool drop_superseded) {
    const std::size_t before = stretches_[s - 1].last;
    const std::size_t frame = stretches_[s].first;
    if (left_out_[frame]) return;
    const std::partial_ordering order = compare_ticks(ticks_[before], ticks_[frame]);
    const bool is_sure = order > 0 || drop_superseded;
    // With a file for each frame and no clock, the same positions are a Monte Carlo step.
    if (order < 0 || (!is_sure && frame == stretches_[s].last)) return;
    if (left_out_[before] && order == 0) return;
    if (order == 0 || !are_same(before, frame)) {
      if (order > 0 && !goes_back_ && !(drop_superseded && checkpoint_of(s))) goes_back_ = frame;
    } else if (is_sure) {
      leave_out_repeat(frame, before);
    } else if (!doubtful_) {
      doubtful_ = {frame, before};
    }
  }

  void report(bool drop_superseded, const Warn& warn) const {
    if (first_repeat_) {
      const auto& [frame, original] = *first_repeat_;
      warn(note(fmt::format("left out {} that would count twice; the first is {}, {}",
                            count_frames(repeats_), trajectory_.where(frame),
                            original ? "which repeats " + trajectory_.where(*original)
                                     : "whose file was named before, or is a copy")));
    }
    if (goes_back_) {
      warn(note(trajectory_.where(*goes_back_) +
                ": the clock goes back, but the positions are new, so the frames count"));
    }
    if (doubtful_) {
      warn(
          compose("{} has the positions of {}, and no clock tells whether time has passed, so both "
                  "count; if a restart wrote it again, add {}",
                  trajectory_.where(doubtful_->first), trajectory_.where(doubtful_->second),
                  option("drop_repeats")));
    }
    for (std::size_t s = 1; s < stretches_.size() && !drop_superseded; ++s) {
      const std::size_t frame = stretches_[s].first;
      const std::optional<std::size_t> from = checkpoint_of(s);
      if (!from || !left_out_[frame]) continue;
      const std::size_t overlap_end =
          std::min(frame + stretches_[s - 1].last - *from, stretches_[s].last);
      if (left_out_[overlap_end]) continue;
      return warn(
          compose("{} goes on from {} and then takes another course, and both courses "
                  "count; to count only the later one, add {}",
                  trajectory_.where(frame), trajectory_.where(*from), option("drop_repeats")));
    }
  }

  Trajectory& trajectory_;
  std::span<const PartTraits> parts_;
  /// The frame after the last of each part.
  std::vector<std::size_t> ends_;
  std::vector<Tick> ticks_;
  std::vector<Stretch> stretches_;
  std::vector<bool> left_out_;
  std::map<std::size_t, FrameSketch> sketches_;

  std::size_t repeats_ = 0;
  /// Each of these two is a frame, and the one that it repeats.
  std::optional<std::pair<std::size_t, std::optional<std::size_t>>> first_repeat_;
  std::optional<std::pair<std::size_t, std::size_t>> doubtful_;
  std::optional<std::size_t> goes_back_;
};

}  // namespace

Timeline make_timeline(Trajectory& trajectory, std::span<const PartTraits> parts,
                       bool drop_superseded, const Warn& warn) {
  return TimelineMaker(trajectory, parts).make(drop_superseded, warn);
}

}  // namespace gofr
