// What the host knows of a batch whose positions stay on a device.
#pragma once

#include "gofr/analysis/binding/layout.hpp"
#include "gofr/harness/device_pool.hpp"

namespace gofr {

std::vector<Lattice> lattices_of(std::span<const CountedFrame> frames);

class ResidentBatch {
 public:
  /// `layout` and `pool` must outlive it.
  ResidentBatch(const Layout& layout, DevicePool& pool);

  /// Takes the positions that `maker` has made, one frame after the other. `sizes` are those of the
  /// groups, by frame. Throws Error if a frame's cell is unfit.
  void take(BatchMaker& maker, const Vec3f* positions, std::span<const CountedFrame> frames,
            std::span<const std::span<const std::size_t>> sizes);

  [[nodiscard]] Batch view() const;
  /// Copies its positions to the host, unless they are there already.
  [[nodiscard]] Batch download();
  [[nodiscard]] bool was_ever_downloaded() const { return !downloaded_.empty(); }
  [[nodiscard]] std::uint64_t hash(std::size_t frame) const;
  /// These are the positions of its first frame's `scattered_sites`.
  [[nodiscard]] std::span<const Vec3f> scattered() const { return scattered_; }

  /// Throws VerificationError unless it has the very groups and positions of the host's batch.
  void require_equal_to(const Batch& hosts);

 private:
  std::vector<std::int32_t> lay_out_samples(std::span<const AtomRange> frames,
                                            std::span<const std::span<const std::size_t>> sizes);

  const Layout& layout_;
  DevicePool& pool_;
  int device_ = 0;
  BatchBuffer buffer_;
  std::pmr::vector<Vec3f> downloaded_;
  bool is_downloaded_ = false;
  std::vector<Vec3f> samples_;
  /// These are parts of the samples: for each frame, for each group of each, and for the first.
  std::vector<std::span<const Vec3f>> hashed_;
  std::vector<std::span<const Vec3f>> surveyed_;
  std::span<const Vec3f> scattered_;
};

}  // namespace gofr
