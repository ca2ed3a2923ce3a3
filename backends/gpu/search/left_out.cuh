// The pairs that a search passes over, on the device.
#pragma once

#include "../device.hpp"
#include "gofr/input/decoding/neighbour_search.hpp"
#include "gofr/tiling/grid.hpp"

namespace gofr::backends::gpu {

/// The search leaves the question to the host.
struct Declined {};

/// A frame's `LeftOut`, in the device's memory.
struct LeftOutPairs {
  const std::size_t* starts;
  const std::int32_t* partners;
  const std::int32_t* clusters;
  /// So many sites have a list of partners.
  int listed;

  __device__ bool has(int a, int b) const {
    if (a == b || (clusters != nullptr && clusters[a] >= 0 && clusters[a] == clusters[b]))
      return true;
    if (b >= listed || starts[b] == starts[b + 1]) return false;
    const std::int32_t* own = partners + starts[b];
    const auto size = static_cast<int>(starts[b + 1] - starts[b]);
    return own[tiling::last_where(size, [&](int k) { return own[k] <= a; })] == a;
  }
};

/// The device's copy of each frame's `LeftOut`. Frames that have the same one share it.
class LeftOutTables {
 public:
  [[nodiscard]] const LeftOutPairs* data() const { return frames_.data(); }

  void upload(std::span<const SearchedFrame> frames, const Stream& stream) {
    const auto starts = join(frames, &LeftOut::starts, starts_, stream);
    const auto partners = join(frames, &LeftOut::partners, partners_, stream);
    const auto clusters = join(frames, &LeftOut::clusters, clusters_, stream);
    std::vector<LeftOutPairs> tables(frames.size());
    for (std::size_t f = 0; f < frames.size(); ++f) {
      tables[f] = {starts[f], partners[f], clusters[f],
                   static_cast<int>(frames[f].left_out.starts.size()) - 1};
    }
    frames_.upload(tables, stream);
  }

 private:
  /// Past this, the pairs would take over 100 MB.
  static constexpr std::size_t most_partners = 20'000'000;

  /// Returns where each frame's values are, or null if it has none.
  template <class T>
  static std::vector<const T*> join(std::span<const SearchedFrame> frames,
                                    std::span<const T> LeftOut::* member, DeviceArray<T>& to,
                                    const Stream& stream) {
    std::vector<T> all;
    std::vector<std::size_t> ends(frames.size());
    for (std::size_t f = 0; f < frames.size(); ++f) {
      const std::span<const T> own = frames[f].left_out.*member;
      if (f == 0 || own.data() != (frames[f - 1].left_out.*member).data()) {
        if (all.size() + own.size() > most_partners) throw Declined();
        all.insert(all.end(), own.begin(), own.end());
      }
      ends[f] = all.size();
    }
    const T* first = to.upload(all, stream);
    std::vector<const T*> places(frames.size());
    for (std::size_t f = 0; f < frames.size(); ++f) {
      const std::size_t size = (frames[f].left_out.*member).size();
      if (size > 0) places[f] = first + ends[f] - size;
    }
    return places;
  }

  DeviceArray<std::size_t> starts_{"the sites' exclusions"};
  DeviceArray<std::int32_t> partners_{"the excluded sites"};
  DeviceArray<std::int32_t> clusters_{"the excluded molecules"};
  DeviceArray<LeftOutPairs> frames_{"the frames' exclusions"};
};

}  // namespace gofr::backends::gpu
