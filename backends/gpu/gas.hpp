// Finds the ideal gas of a slab or a box on the device. A block takes one frame's at a time.
#pragma once

#include "device.hpp"
#include "gofr/analysis/gas/gas_task.hpp"

namespace gofr::backends::gpu {

class GpuGas {
 public:
  /// Is `BatchMaker::find_gas`.
  void find(const Vec3f* sites, const GasRequest& request, std::span<double> sums,
            const Device& device, const Stream& stream);

 private:
  DeviceArray<SlicedFrame> frames_{"the frames' slices"};
  DeviceArray<GasTask> tasks_{"the confined groups"};
  DeviceArray<double> edges_{"the shells' edges"};
  DeviceArray<double> volumes_{"the shells' volumes"};
  DeviceArray<DirectionRow> directions_{"the directions"};
  DeviceArray<std::int32_t> numbers_{"the profiles"};
  DeviceArray<double> sums_{"the ideal gas"};
};

}  // namespace gofr::backends::gpu
