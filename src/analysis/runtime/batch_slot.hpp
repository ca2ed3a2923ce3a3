// One batch of frames on its way through the pipeline. The device makes it if it can, and else the
// host does.
#pragma once

#include "gofr/analysis/runtime/batch_counter.hpp"
#include "gofr/analysis/runtime/device_batch.hpp"
#include "gofr/analysis/runtime/host_batch.hpp"
#include "gofr/analysis/runtime/lagged_batch.hpp"

namespace gofr {

class BatchSlot {
 public:
  /// `layout`, `pool` and `clocks` must outlive it.
  BatchSlot(const Layout& layout, DevicePool& pool, std::size_t worker, BatchClocks& clocks);

  /// Starts an empty batch at a place in the range of frames. With `verify`, the host makes it too,
  /// and the references recount it.
  void begin(const Frames& frames, std::size_t first, bool verify);

  /// Returns how many frames the batch should have if the device is to make it, and else 0.
  [[nodiscard]] std::size_t device_frames() const { return device_frames_; }

  /// Adds the next frame, and does only what must be done in order.
  Frames::Shape fetch() { return host_.fetch(); }

  /// Decodes, selects and fills the batch. Throws Error naming the earliest faulty frame.
  void decode();

  /// With lags, batches must call this in their order, after `decode`.
  void look_back(History& history) { lagged_->look_back(history); }

  /// Tells whether the frames can be counted a few at a time.
  [[nodiscard]] bool is_divisible() const { return !lagged_ && !layout_.excludes; }

  /// Returns the counts of `size` frames from `from` on, which must be all unless the batch is
  /// divisible. Throws Stopped if `proceed` says no.
  [[nodiscard]] Counted count(std::size_t from, std::size_t size,
                              const BatchCounter::Proceed& proceed);

  [[nodiscard]] std::size_t first() const { return host_.fetched().first; }
  [[nodiscard]] std::size_t load() const { return host_.load(); }
  [[nodiscard]] std::size_t size() const { return host_.fetched().frames.size(); }

 private:
  void require_the_hosts();
  void require_the_hosts_sites();
  [[nodiscard]] ReadyBatch ready(std::size_t from, std::size_t size);

  const Layout& layout_;
  bool verify_ = false;
  std::size_t device_frames_ = 0;
  bool on_device_ = false;
  HostBatch host_;
  DeviceBatch device_;
  BatchCounter counter_;
  std::unique_ptr<LaggedBatch> lagged_;
  Counted counted_;
};

}  // namespace gofr
