#include "gofr/analysis/runtime/pipeline.hpp"

#include <tbb/parallel_pipeline.h>
#include <tbb/task_arena.h>

#include <algorithm>
#include <atomic>
#include <map>
#include <mutex>

#include "gofr/core/error.hpp"
#include "gofr/core/profile_range.hpp"

namespace gofr {
namespace {

// A batch grows past its usual size, up to this, if that gives every thread a frame to decode.
constexpr std::size_t max_atoms_for_decoding = 4'000'000;
// The histograms of a batch's blocks take up to 8 MB.
constexpr std::size_t most_counts_of_batch = 1'000'000;

}  // namespace

/// The state of one call of `Pipeline::run`.
class Pipeline::Flow {
 public:
  Flow(Pipeline& pipeline, const Frames& frames, const BlockOf& block_of, const Fold& fold,
       const Callbacks& callbacks)
      : pipeline_(pipeline),
        pool_(pipeline.pool_),
        frames_(frames),
        block_of_(block_of),
        fold_(fold),
        callbacks_(callbacks),
        to_verify_(fold ? pipeline.verify_frames_ - pipeline.verified_ : 0),
        busy_(pool_.device_count()) {
    for (Slot& slot : pipeline.slots_) free_.push_back(&slot);
  }

  std::size_t execute() {
    using enum tbb::filter_mode;
    const auto start = tbb::make_filter<void, Slot*>(
        serial_in_order, [this](tbb::flow_control& flow) { return begin(flow); });
    const auto end =
        tbb::make_filter<Slot*, void>(serial_out_of_order, [this](Slot* slot) { finish(*slot); });
    const auto stage = [this](tbb::filter_mode mode, auto step) {
      return tbb::make_filter<Slot*, Slot*>(mode, [this, step](Slot* slot) {
        guard(*slot, [&] { step(*slot); });
        return slot;
      });
    };
    const std::size_t slots = pipeline_.slots_.size();
    if (pipeline_.layout_.lags.empty()) {
      tbb::parallel_pipeline(
          slots, start & stage(parallel, [&](Slot& slot) { slot.decode(), count(slot); }) & end);
    } else {
      tbb::parallel_pipeline(
          slots,
          start & stage(parallel, [](Slot& slot) { slot.decode(); }) &
              stage(serial_in_order, [this](Slot& slot) { slot.look_back(pipeline_.history_); }) &
              stage(parallel, [this](Slot& slot) { count(slot); }) & end);
    }
    if (failure_) std::rethrow_exception(failure_);
    return folded_;
  }

 private:
  Slot* begin(tbb::flow_control& flow) {
    if (next_ == frames_.range.count || failed_ || cancelled()) {
      flow.stop();
      return nullptr;
    }
    Slot& slot = take_free_slot();
    slot.batch = batches_++;
    slot.outcome = {};
    guard(slot, [&] { fetch(slot); });
    return &slot;
  }

  /// One of the device that has the fewest batches. No more are in flight than there are slots.
  Slot& take_free_slot() {
    const std::scoped_lock lock(slot_mutex_);
    const auto found =
        std::ranges::min_element(free_, {}, [&](const Slot* slot) { return busy_[slot->device]; });
    Slot& slot = **found;
    free_.erase(found);
    ++busy_[slot.device];
    return slot;
  }

  /// The outcome waits for those of earlier batches, but the slot does not.
  void finish(Slot& slot) {
    waiting_.emplace(slot.batch, std::move(slot.outcome));
    {
      const std::scoped_lock lock(slot_mutex_);
      free_.push_back(&slot);
      --busy_[slot.device];
    }
    while (const auto next = waiting_.extract(next_to_fold_)) {
      ++next_to_fold_;
      fold(next.mapped());
    }
  }

  void fold(const Outcome& outcome) {
    if (ended_) return;
    if (outcome.counted.empty()) {
      failure_ = outcome.failure;
      ended_ = true;
      return;
    }
    const ProfileRange range("Fold");
    for (const Counted& counted : outcome.counted) {
      if (outcome.verify) pipeline_.verified_ += counted.frames.size();
      if (fold_) fold_(counted);
      folded_ += counted.frames.size();
    }
    report(static_cast<double>(folded_));
  }

  /// A failure travels with its batch, so that an earlier batch's can still come first.
  void guard(Slot& slot, const std::function<void()>& step) {
    if (slot.outcome.failure) return;
    try {
      step();
    } catch (...) {
      slot.outcome.failure = std::current_exception();
      failed_ = true;
    }
  }

  void fetch(Slot& slot) {
    const BusyClock::Interval interval(pipeline_.clocks_.reading, "Fetch");
    const Layout& layout = pipeline_.layout_;
    slot.outcome.verify = next_ < to_verify_;
    slot.begin(frames_, next_, slot.outcome.verify);
    slot.in_blocks.assign(1, 0);
    const std::size_t end = std::min({frames_.range.count, next_ + layout.most_frames(),
                                      slot.outcome.verify ? to_verify_ : all_frames});
    double seconds = 0;
    for (; next_ < end && !is_full(slot, seconds); ++next_) {
      if (slot.size() > 0 && block_of_(next_) != block_of_(next_ - 1)) {
        if (!goes_on_into_next_block(slot)) break;
        slot.in_blocks.push_back(0);
      }
      ++slot.in_blocks.back();
      const Frames::Shape shape = slot.fetch();
      const auto n = static_cast<double>(shape.atoms);
      at_frame(frames_.trajectory, frames_.range[next_], [&] {
        seconds += pool_.expected_seconds(layout.share_of_pairs * n * n / 2,
                                          layout.counted(shape.cell), layout.bins.rmax);
      });
    }
  }

  /// A device takes as long to decode a few frames as many, so short blocks share a batch.
  [[nodiscard]] bool goes_on_into_next_block(const Slot& slot) const {
    return slot.is_divisible() && 2 * slot.size() < slot.device_frames() &&
           slot.in_blocks.size() * pipeline_.layout_.pairs.size() * pipeline_.layout_.bins.count <
               most_counts_of_batch;
  }

  [[nodiscard]] bool is_full(const Slot& slot, double seconds) const {
    const std::size_t frames = slot.size();
    const std::size_t atoms = slot.load();
    if (slot.device_frames() > 0)
      return frames == slot.device_frames() || pool_.is_full(0, seconds);
    const auto threads = static_cast<std::size_t>(tbb::this_task_arena::max_concurrency());
    const bool starves_decoding = frames * pipeline_.slots_.size() < threads &&
                                  atoms < max_atoms_for_decoding && !pool_.is_full(0, seconds);
    return pool_.is_full(atoms, seconds) && !starves_decoding;
  }

  void count(Slot& slot) {
    try {
      std::vector<Counted> all;
      all.reserve(slot.in_blocks.size());
      std::size_t from = 0;
      for (const std::size_t size : slot.in_blocks) {
        const auto proceed = [&](double share) {
          report(static_cast<double>(folded_ + from) + share * static_cast<double>(size));
          return !ended_ && !cancelled();
        };
        all.push_back(fold_ ? slot.count(from, size, proceed)
                            : Counted{.frames = std::vector<CountedFrame>(size)});
        from += size;
      }
      slot.outcome.counted = std::move(all);
    } catch (const Stopped&) {
      slot.outcome.counted.clear();
    } catch (const VerificationError& error) {
      throw VerificationError(fmt::format("in the {} frames from {}: {}", slot.size(),
                                          frames_.trajectory.where(frames_.range[slot.first()]),
                                          error.what()));
    }
  }

  void report(double done) {
    const std::scoped_lock lock(callback_mutex_);
    reported_ = std::max(reported_, done);
    if (callbacks_.progress) callbacks_.progress(reported_, frames_.range.count);
  }

  bool cancelled() {
    const std::scoped_lock lock(callback_mutex_);
    cancelled_ = cancelled_ || (callbacks_.cancelled && callbacks_.cancelled());
    return cancelled_;
  }

  Pipeline& pipeline_;
  DevicePool& pool_;
  const Frames& frames_;
  const BlockOf& block_of_;
  const Fold& fold_;
  const Callbacks& callbacks_;
  std::size_t to_verify_;

  std::mutex slot_mutex_;
  std::vector<Slot*> free_;
  /// The batches in flight on each device.
  std::vector<std::size_t> busy_;

  std::size_t next_ = 0;
  std::size_t batches_ = 0;
  std::map<std::size_t, Outcome> waiting_;
  std::size_t next_to_fold_ = 0;
  std::atomic<std::size_t> folded_ = 0;
  /// Some batch has failed, so no more should begin.
  std::atomic<bool> failed_ = false;
  /// Folding has stopped for good, so the batches in flight are not needed.
  std::atomic<bool> ended_ = false;
  std::exception_ptr failure_;

  std::mutex callback_mutex_;
  double reported_ = 0;
  bool cancelled_ = false;
};

Pipeline::Pipeline(DevicePool& pool, Layout layout, std::size_t verify_frames, History& history)
    : pool_(pool), layout_(std::move(layout)), history_(history), verify_frames_(verify_frames) {
  for (std::size_t worker = 0; worker < pool.workers(); ++worker) {
    slots_.push_back({BatchSlot(layout_, pool, worker, clocks_), worker % pool.device_count()});
  }
}

std::size_t Pipeline::run(const Frames& frames, const BlockOf& block_of, const Fold& fold,
                          const Callbacks& callbacks) {
  return Flow(*this, frames, block_of, fold, callbacks).execute();
}

}  // namespace gofr
