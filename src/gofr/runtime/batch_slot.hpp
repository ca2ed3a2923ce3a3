// One batch of frames on its way through the pipeline, and the steps that run in parallel on it.
#pragma once

#include <functional>

#include "gofr/runtime/device_pool.hpp"
#include "gofr/selection/selector.hpp"
#include "gofr/trajectory/frames.hpp"

namespace gofr {

/// What each batch counts.
struct Layout {
  Bins bins{};
  std::int32_t groups = 1;
  std::vector<GroupPair> pairs{{0, 0}};
  bool excludes = false;

  /// The selector for a frame of that many atoms, given its own topology if `labelled` found one.
  /// It is called from many threads. Without it, frames are decoded straight into the batch.
  std::function<std::shared_ptr<const Selector>(std::size_t atoms, const std::optional<Topology>&)>
      selector;
  bool labelled = false;
  /// About what share of the N² / 2 pairs of all atoms the histograms count.
  double share_of_pairs = 1;
};

/// All that a result takes from a batch. It holds no positions.
struct Counted {
  struct Frame {
    Frames::Shape shape;
    std::uint64_t hash = 0;
    /// Null for a frame that is counted as it is.
    std::shared_ptr<const Sites> sites;
  };

  /// The batch's place in the range of frames.
  std::size_t first = 0;
  std::vector<Frame> frames;
  /// By frame, then by group.
  std::vector<AtomRange> ranges;
  /// By histogram, then by bin. The excluded pairs are among the counts.
  Counts counts;
  Counts excluded;

  [[nodiscard]] std::uint64_t atoms(std::size_t frame, std::int32_t group) const {
    return ranges[frame * (ranges.size() / frames.size()) + group].size;
  }
};

/// Its buffers are reused from batch to batch.
class BatchSlot {
 public:
  /// `layout` and `pool` must outlive it.
  BatchSlot(const Layout& layout, DevicePool& pool, std::size_t worker);

  /// Starts an empty batch at a place in the range of frames.
  void begin(std::size_t first);

  /// Adds the next frame, doing only what must be done in order.
  Frames::Shape fetch(const Frames& frames);

  /// Decodes, selects and fills the batch. Throws Error naming the earliest faulty frame.
  void decode(const Frames& frames, BusyClock& reading, BusyClock& allocating);

  /// As `DevicePool::count`, for all pairs and then for the excluded ones.
  bool count(const std::function<bool(double)>& proceed, bool verify);

  /// Once it is counted. The slot is then free for another batch.
  [[nodiscard]] Counted take();

  [[nodiscard]] std::size_t first() const { return first_; }
  [[nodiscard]] std::size_t size() const { return size_; }

 private:
  struct Frame {
    Frames::Shape shape{};
    LabelledDecoder decoder;
    std::shared_ptr<const Selector> selector;
    std::shared_ptr<const Sites> sites;
    /// The sites' positions, if the frame had to be decoded to learn how many there are.
    std::vector<Vec3f> points;
  };

  void for_each_frame(const Frames& frames, const std::function<void(std::size_t)>& action) const;
  void find_sites(Frame& frame) const;
  void select(Frame& frame, const std::function<std::span<Vec3f>()>& room) const;
  void fill(std::size_t f, const Frames& frames);
  bool count_part(const BatchBuffer& buffer, Counts& counts,
                  const std::function<bool(double)>& proceed, bool verify);
  bool count_clusters(const std::function<bool(double)>& proceed, bool verify);

  const Layout& layout_;
  DevicePool& pool_;
  std::size_t worker_;
  std::size_t first_ = 0;
  std::size_t size_ = 0;
  Part part_;
  std::vector<Frame> frames_;
  BatchBuffer buffer_;
  /// Holds each large molecule of each frame as a frame of its own.
  BatchBuffer clusters_;
  Counts counts_;
  Counts excluded_;
};

/// How many frames a batch may have, however few atoms they hold.
std::size_t most_frames(const Layout& layout);

}  // namespace gofr
