// Turns counts into starts on the device, as a counting sort needs.
#pragma once

#include "device.hpp"

namespace gofr::backends::gpu {

class PrefixSum {
 public:
  /// `label` names the counts in a message.
  explicit PrefixSum(const char* label) : counts_(label) {}

  /// Loads the kernels now, and not in their first launch.
  static void load(const Device& device);
  void reserve(int size);

  /// Returns `size` counts of 0, for a kernel to raise.
  std::int32_t* zeroed(int size, const Stream& stream);

  /// Replaces each count by the sum of those before it. The sum of all then follows the last.
  void add_up(const Stream& stream);

  /// Waits for that sum.
  [[nodiscard]] int total(const Stream& stream) const;
  [[nodiscard]] const std::int32_t* data() const { return counts_.data(); }

 private:
  int size_ = 0;
  int chunks_ = 0;
  DeviceArray<std::int32_t> counts_;
  DeviceArray<std::int32_t> chunk_sums_{"the sort's sums"};
};

}  // namespace gofr::backends::gpu
