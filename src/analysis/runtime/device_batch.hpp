// Has a backend make a batch on its device, so that the host at most reads bytes.
#pragma once

#include "gofr/analysis/runtime/host_batch.hpp"
#include "gofr/analysis/runtime/resident_batch.hpp"
#include "gofr/input/selection/selector.hpp"
#include "gofr/input/trajectory/frames.hpp"

namespace gofr {

class DeviceBatch {
 public:
  /// `layout`, `pool` and `clocks` must outlive it.
  DeviceBatch(const Layout& layout, DevicePool& pool, std::size_t worker, BatchClocks& clocks);

  /// How many frames like the one at this place a batch should have, or 0 to leave them to the
  /// host.
  std::size_t frames_for(const Frames& frames, std::size_t place);

  /// Makes the batch of the frames that `host` has fetched, and returns what the host would.
  /// Returns nothing if one of them is faulty, or is not for the device after all. The host then
  /// does them all, and so it alone words the messages.
  std::optional<Counted> make(HostBatch& host);

  /// With a plane, or with exclusions among sites that move, the device only decodes and selects.
  /// `make` then hands the sites to the host, whose batch it is.
  [[nodiscard]] bool only_picks() const { return layout_.plane || (moving_ && layout_.excludes); }

  /// These are of the batch that was made last.
  [[nodiscard]] ResidentBatch& made() { return made_; }
  [[nodiscard]] BatchMaker* maker() const { return maker_.get(); }

 private:
  bool load(const Frames& frames, const Counted& batch);
  bool read_packed(const Frames& frames, std::size_t first, std::size_t count);
  std::optional<DeviceSites> find_sites(std::span<const CountedFrame> fetched, Counts& excluded);
  void copy(const void* from, std::span<std::byte> to) const;

  const Layout& layout_;
  DevicePool& pool_;
  std::size_t worker_;
  BatchClocks& clocks_;
  /// It is the selector, if its sites change from frame to frame.
  std::shared_ptr<const Selector> moving_;
  /// What the device's selection has declined once, such as unwrapped atoms, it would again.
  bool has_declined_ = false;
  std::shared_ptr<BatchMaker> maker_;
  std::vector<PackedReader> readers_;
  std::pmr::vector<std::byte> bytes_;
  ResidentBatch made_;
};

}  // namespace gofr
