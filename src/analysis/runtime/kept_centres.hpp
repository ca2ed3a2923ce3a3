// The centres of some frames in a row, which later frames are to be paired with.
#pragma once

#include "gofr/harness/device_pool.hpp"
#include "gofr/input/decoding/batch_maker.hpp"

namespace gofr {

/// It may outlive the pool, since a run with another backend can go on from this one.
class KeptCentres {
 public:
  explicit KeptCentres(const DevicePool& pool)
      : download_(pool.download()), on_host_(pool.host_memory()) {}

  /// Takes over a maker that has just made the centres, and gives back the one that it had, if any.
  /// A maker holds what it has made until its next load.
  void keep_on_device(std::shared_ptr<BatchMaker>& maker) {
    std::swap(maker, maker_);
    is_on_device_ = true;
  }

  /// Returns room in memory that the pool's devices can read too.
  Vec3f* keep_on_host(std::size_t size) {
    is_on_device_ = false;
    if (on_host_.size() < size) on_host_.assign(size, {});
    return on_host_.data();
  }

  [[nodiscard]] bool is_readable_by(const DevicePool& pool, const BatchMaker& maker) const {
    return download_ == pool.download() && on_host_.get_allocator() == pool.host_memory() &&
           (!is_on_device_ || maker_->device() == maker.device());
  }

  /// Copies some of its centres to the host's memory.
  void copy(std::span<const Vec3f> centres, Vec3f* to) const {
    if (is_on_device_) return download_(maker_->device(), centres.data(), to, centres.size_bytes());
    std::ranges::copy(centres, to);
  }

 private:
  Download download_;
  std::pmr::vector<Vec3f> on_host_;
  std::shared_ptr<BatchMaker> maker_;
  bool is_on_device_ = false;
};

}  // namespace gofr
