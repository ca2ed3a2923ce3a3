// Makes a batch on the host: decodes each frame, selects its sites and projects them.
#pragma once

#include "gofr/analysis/binding/layout.hpp"
#include "gofr/harness/clocks.hpp"

namespace gofr {

/// All the batches of a run share these.
struct BatchClocks {
  /// It runs while any batch is being read.
  BusyClock reading;
  /// It runs while memory is made for one, which on a GPU means pinning it.
  BusyClock allocating;
};

/// Its buffers are reused from batch to batch.
class HostBatch {
 public:
  /// All three must outlive it.
  HostBatch(const Layout& layout, std::pmr::memory_resource* memory, BatchClocks& clocks);

  /// Starts an empty batch at a place in the range of `frames`, which must last until it is made.
  void begin(const Frames& frames, std::size_t first);

  /// Adds the next frame, and does only what must be done in order.
  Frames::Shape fetch();

  /// Makes the batch, and returns its frames and their listed pairs. Throws Error naming the
  /// earliest faulty frame.
  Counted make();

  /// Does the same for frames whose sites a device has found. `copy` writes all their positions.
  Counted take(std::span<const std::shared_ptr<const Sites>> sites,
               const std::function<void(std::span<Vec3f>)>& copy);

  [[nodiscard]] const Frames& source() const { return *source_; }
  /// Of the frames that were fetched, only the place and the shapes are known until `make`.
  [[nodiscard]] const Counted& fetched() const { return fetched_; }
  /// Returns how many atoms those frames count for, when it is asked whether the batch is full.
  [[nodiscard]] std::size_t load() const { return load_; }
  [[nodiscard]] Batch view() const { return buffer_.view(); }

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

  void for_each_frame(const std::function<void(std::size_t)>& action) const;
  void find_sites(std::size_t f);
  void select(std::size_t f, const std::function<std::span<Vec3f>()>& room);
  void make_room();
  void fill(std::size_t f);
  void finish(std::size_t f);
  Counted outcome();

  const Layout& layout_;
  BatchClocks& clocks_;
  const Frames* source_ = nullptr;
  std::size_t load_ = 0;
  Counted fetched_;
  std::vector<Pending> pending_;
  BatchBuffer buffer_;
  Counts excluded_;
};

}  // namespace gofr
