// Names the GPUs of this machine, for programming models that have no call of their own for it.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace gofr {

/// The GPUs that NVIDIA's driver shows, or else AMD's, in its order. Empty if there is neither.
const std::vector<std::string>& gpu_names();

/// The name of GPU `number`, or "device N" if no driver names it.
std::string gpu_name(int number);

/// `gpu_name` for each of the `count` GPUs that a backend's runtime finds. Throws NoDeviceError if
/// that is none.
std::vector<std::string> name_gpus(std::string_view backend, int count);

/// The number of the device that a backend's options ask for. Throws NoDeviceError unless it is
/// one of `count`.
int choose_device(std::string_view backend, int wanted, std::size_t count);

}  // namespace gofr
