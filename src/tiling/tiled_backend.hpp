// The host side of a tiled kernel, for any model: copies a batch to a device, and the counts back.
#pragma once

#include "gofr/core/tiles.hpp"
#include "gofr/tiling/workspace.hpp"

namespace gofr::tiling {

/// Calls `count_tiles(device, batch, counts)` if there are any.
template <class Device, auto count_tiles>
class TiledBackend final : public DeviceBackend<Device> {
 public:
  using DeviceBackend<Device>::DeviceBackend;

  [[nodiscard]] double rough_rate() const override { return device_.is_host ? 1e8 : 2e11; }

  void count(const Batch& batch, std::span<std::uint64_t> counts) override {
    const std::vector<PairTile> tiles = tiles_of(batch);
    if (tiles.empty()) return;
    const auto turn = device_.enter();
    const TiledBatch copy{tiles_.upload(tiles), static_cast<std::int32_t>(tiles.size()),
                          positions_.upload(batch.positions), frames_.upload(batch.frames),
                          batch.bins};
    count_tiles(device_, copy, counts_.upload(counts));
    counts_.download(counts);
  }

 private:
  using DeviceBackend<Device>::device_;

  Buffer<PairTile, Device> tiles_{"the tiles", device_};
  Buffer<Vec3f, Device> positions_{"the positions", device_};
  Buffer<FrameShape, Device> frames_{"the cells", device_};
  Buffer<std::uint64_t, Device> counts_{"the counts", device_};
};

}  // namespace gofr::tiling
