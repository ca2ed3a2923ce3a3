// Pairs each frame of a batch with the frames that lie a lag before it.
//
// For each lag, the origin's centres and the later frame's neighbours become one frame of two sets,
// which any backend counts as it does every other.
#pragma once

#include <tbb/concurrent_queue.h>

#include <map>

#include "gofr/analysis/runtime/batch_counter.hpp"
#include "gofr/analysis/runtime/kept_centres.hpp"
#include "gofr/analysis/runtime/resident_batch.hpp"

namespace gofr {

/// The centres of a frame that a later one may be paired with.
struct LagOrigin {
  std::shared_ptr<const Sites> sites;
  /// They lie in `kept`, and so perhaps on a device. Both are empty if no later batch can need
  /// them.
  std::span<const Vec3f> centres;
  std::shared_ptr<const KeptCentres> kept;
  bool has_leaflets = false;
  FrameShape shape;
};

/// The origins that are still needed, by their place among the run's frames.
class History {
 public:
  /// Keeps the `reach` frames before a place, and returns how many of them it has. They stay until
  /// the next call, so that frames which are refused can be taken back.
  std::size_t begin(std::size_t place, std::size_t reach);

  /// Adds the next frame, and returns its origin at each lag, or null where there is none.
  std::vector<std::shared_ptr<const LagOrigin>> add(std::shared_ptr<const LagOrigin> origin,
                                                    std::span<const std::size_t> lags);

 private:
  std::map<std::size_t, std::shared_ptr<const LagOrigin>> origins_;
  std::size_t first_ = 0;
  std::size_t next_ = 0;
};

/// Throws Error if the origins of the longest lag would not fit into the machine's memory.
void check_history_fits(const Layout& layout, std::size_t centres);

class LaggedBatch {
 public:
  /// `layout` and `pool` must outlive it.
  LaggedBatch(const Layout& layout, DevicePool& pool, std::size_t worker);

  /// Copies the centres of a batch, which must last until `count`.
  void keep(ReadyBatch batch, std::span<const CountedFrame> frames);

  /// Adds the frames to the history and finds their origins. Batches must call it in their order.
  void look_back(History& history);

  /// Returns the counts at each lag. Throws Stopped if `proceed` says no.
  std::vector<Counted> count(const Counted& later, const BatchCounter::Proceed& proceed);

 private:
  /// Some frames in a row of the batch, each with its origin at one of the lags.
  struct Stretch {
    std::size_t first;
    std::size_t size;
    std::size_t lag;
  };

  [[nodiscard]] const LagOrigin& origin(const Stretch& frames, std::size_t k) const {
    return *origins_[frames.first + k][frames.lag];
  }
  [[nodiscard]] std::span<const Vec3f> centres(const Batch& batch, std::size_t f) const;
  [[nodiscard]] std::shared_ptr<KeptCentres> room_to_keep();
  /// Keeps the centres of the batch's frames from `first` on, and returns where they then are.
  const Vec3f* keep_in(KeptCentres& kept, std::size_t first, std::span<const CountedFrame> frames);
  [[nodiscard]] std::size_t stride() const { return paired_.fixed->fixed_sites()->atoms.size(); }
  [[nodiscard]] Stretch stretch_from(std::size_t first, std::size_t lag) const;
  void count_pairs(const Stretch& frames, const Counted& later,
                   const BatchCounter::Proceed& proceed, Counted& sum);
  void pair_on_host(const Stretch& frames, Counted& some);
  /// Returns false to leave the frames to the host.
  bool pair_on_device(const Stretch& frames, Counted& some);

  /// This is the layout of the paired frames.
  Layout paired_;
  DevicePool& pool_;
  std::size_t worker_;
  BatchCounter counter_;
  BatchBuffer buffer_;
  ReadyBatch batch_;
  std::vector<std::shared_ptr<const LagOrigin>> own_;
  /// These are ordered by frame, then by lag.
  std::vector<std::vector<std::shared_ptr<const LagOrigin>>> origins_;
  std::shared_ptr<const Sites> fixed_;
  /// Room that no origin needs any more comes back here, since it is slow to get.
  using Spares = tbb::concurrent_queue<std::unique_ptr<KeptCentres>>;
  std::shared_ptr<Spares> spares_ = std::make_shared<Spares>();

  /// A device pairs the frames that it has made, if their sites are fixed.
  bool on_device_ = false;
  std::vector<SitePair> listed_;
  std::shared_ptr<BatchMaker> maker_;
  /// This one gathers the centres that are to be kept.
  std::shared_ptr<BatchMaker> gatherer_;
  ResidentBatch made_;
};

}  // namespace gofr
