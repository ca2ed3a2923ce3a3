// The profiles of a batch's groups along the axes of its cells. A device that has the positions
// takes them there, which mostly spares a download.
#pragma once

#include <map>
#include <mutex>

#include "gofr/analysis/measures/confined_gas.hpp"
#include "gofr/analysis/measures/ready_batch.hpp"

namespace gofr {

/// Its const members may be called from many threads at once.
class BatchProfiles {
 public:
  /// `axes_of(frame, histogram)` says which are wanted. `ready` must outlive it.
  BatchProfiles(const ReadyBatch& ready,
                const std::function<AxisSet(std::size_t, std::size_t)>& axes_of);

  [[nodiscard]] const Batch& view() const { return ready_.view; }
  [[nodiscard]] const Batch& on_host() const;

  /// Returns the profile of a frame's group along an axis, if the device has taken it.
  [[nodiscard]] std::optional<SliceProfile> profile(std::size_t f, std::int32_t g,
                                                    std::size_t k) const;

 private:
  void ask_for(std::size_t f, std::int32_t g, std::size_t k);

  const ReadyBatch& ready_;
  std::vector<SlicedSites> asked_;
  /// This finds one of those by its frame, group and axis.
  std::map<std::tuple<std::size_t, std::int32_t, std::size_t>, std::size_t> places_;
  std::int32_t slices_ = 0;
  std::vector<std::int32_t> numbers_;
  mutable std::once_flag once_;
  mutable Batch on_host_;
};

}  // namespace gofr
