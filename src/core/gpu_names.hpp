// Asks the driver about this machine's GPUs, for what programming models have no call of their own.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "gofr/core/message.hpp"

namespace gofr {

/// Lists the GPUs that NVIDIA's driver shows, or else AMD's, in the driver's order.
const std::vector<std::string>& gpu_names();

/// Returns the name of GPU `number`, or "device N" if no driver names it.
std::string gpu_name(int number);

/// Reports that a backend's runtime found no GPU. Throws BrokenDeviceError with the likely `cause`
/// if a driver shows one, or cannot start. Otherwise it throws NoDeviceError with `if_none`.
[[noreturn]] void fail_without_gpu(std::string_view backend, std::string_view cause,
                                   const Message& if_none);

/// Names the `count` GPUs that a backend's runtime finds. If that is none, it throws as
/// `fail_without_gpu` does.
std::vector<std::string> name_gpus(std::string_view backend, int count, std::string_view cause);

/// Returns the number of the device that a backend's options ask for. Throws NoDeviceError unless
/// it is one of `count`.
int choose_device(std::string_view backend, int wanted, std::size_t count);

/// Makes NVIDIA GPU `number` this thread's. Throws BrokenDeviceError if it is busy, or older than
/// architecture `oldest`, such as 80. Some runtimes would end the program instead.
void require_usable_gpu(std::string_view backend, int number, int oldest = 0);

/// Returns a function of NVIDIA's driver, or null.
void* nvidia_function(const char* name);

/// Both vendors' drivers give this status where there is no GPU. Success is 0.
inline constexpr int no_gpu_status = 100;

/// Calls a function of a driver, which may be null, and returns its status.
template <class... Arguments>
int call_driver(void* function, Arguments... arguments) {
  if (function == nullptr) return no_gpu_status;
  return reinterpret_cast<int (*)(Arguments...)>(function)(arguments...);
}

/// Returns the words that NVIDIA's driver has for a status.
std::string describe_nvidia_status(int status);

}  // namespace gofr
