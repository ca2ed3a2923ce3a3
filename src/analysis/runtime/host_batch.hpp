// Makes a batch on the host: decodes each frame, selects its sites and projects them.
#pragma once

#include "gofr/analysis/binding/layout.hpp"
#include "gofr/harness/clocks.hpp"

namespace gofr {

/// Its buffers are reused from batch to batch.
class HostBatch {
 public:
  /// `layout` and `memory` must outlive it.
  HostBatch(const Layout& layout, std::pmr::memory_resource* memory);

  /// Starts an empty batch at a place in the range of frames.
  void begin(std::size_t first);

  /// Adds the next frame, and does only what must be done in order.
  Frames::Shape fetch(const Frames& frames);

  /// Makes the batch, and counts its listed pairs. Throws Error naming the earliest faulty frame.
  void make(const Frames& frames, BusyClock& reading, BusyClock& allocating);

  /// Does the same for frames whose sites a device has found. `copy` writes all their positions.
  void take(const Frames& frames, std::span<const std::shared_ptr<const Sites>> sites,
            const std::function<void(std::span<Vec3f>)>& copy, BusyClock& reading,
            BusyClock& allocating);

  /// Of the frames that were fetched, only the shapes are known until `make`.
  [[nodiscard]] const std::vector<CountedFrame>& frames() const { return frames_; }
  /// Returns how many atoms those frames count for, when it is asked whether the batch is full.
  [[nodiscard]] std::size_t load() const { return load_; }
  [[nodiscard]] Batch view() const { return buffer_.view(); }
  [[nodiscard]] Counts& excluded() { return excluded_; }

 private:
  /// What a frame needs until it is in the batch.
  struct Pending {
    /// The cell starts here, if that is known and a selection may ask.
    std::optional<Vec3d> origin;
    LabelledDecoder decoder;
    /// The decoder writes only the atoms that the sites need.
    bool partial = false;
    std::shared_ptr<const Selector> selector;
    /// These are the sites, if the frame had to be decoded to learn how many there are.
    std::vector<Vec3f> points;
  };

  void for_each_frame(const Frames& frames, const std::function<void(std::size_t)>& action) const;
  void find_sites(std::size_t f);
  void select(std::size_t f, const std::function<std::span<Vec3f>()>& room);
  void reset(std::span<const std::size_t> rooms, BusyClock& allocating);
  void fill(std::size_t f);
  void finish(std::size_t f, const Frames& frames);

  const Layout& layout_;
  std::size_t first_ = 0;
  std::size_t load_ = 0;
  std::vector<CountedFrame> frames_;
  std::vector<Pending> pending_;
  BatchBuffer buffer_;
  Counts excluded_;
};

}  // namespace gofr
