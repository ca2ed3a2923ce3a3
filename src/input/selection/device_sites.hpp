// The sites of some frames, as a device has found them.
#pragma once

#include <functional>
#include <memory>

#include "gofr/input/selection/sites.hpp"

namespace gofr {

using CopyFromDevice = std::function<void(const void* from, std::span<std::byte> to)>;

struct DeviceSites {
  std::vector<std::shared_ptr<const Sites>> frames;
  /// The positions of all the frames follow each other in the device's memory.
  const Vec3f* positions;
};

}  // namespace gofr
