#include "gofr/core/gpu_names.hpp"

#include <dlfcn.h>
#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "gofr/core/error.hpp"

namespace gofr {
namespace {

// NVIDIA's driver gives this answer, or `no_gpu_status`, on a machine that simply has no GPU.
constexpr int stub_library = 34;

/// The library stays open: a driver that has started cannot be unloaded.
void* find_function(const char* library, const char* name) {
  void* driver = dlopen(library, RTLD_LAZY);
  return driver == nullptr ? nullptr : dlsym(driver, name);
}

void* amd_function(const char* name) {
  return find_function("libamdhip64.so", name);
}

/// The two vendors' calls differ only in their names.
std::vector<std::string> ask_driver(void* start, void* get_count, void* get_name) {
  int count = 0;
  if (call_driver(start, 0U) != 0 || call_driver(get_count, &count) != 0) return {};
  std::vector<std::string> names;
  for (int number = 0; number < count; ++number) {
    std::array<char, 256> name{};
    if (call_driver(get_name, name.data(), int{name.size() - 1}, number) != 0) break;
    names.emplace_back(name.data());
  }
  return names;
}

[[noreturn]] void fail(std::string_view backend, std::string_view gpu, std::string_view cause) {
  throw BrokenDeviceError(fmt::format("the {} backend cannot use {}: {}", backend, gpu, cause));
}

}  // namespace

void* nvidia_function(const char* name) {
  return find_function("libcuda.so.1", name);
}

std::string describe_nvidia_status(int status) {
  const char* text = nullptr;
  call_driver(nvidia_function("cuGetErrorString"), status, &text);
  return text != nullptr ? text : fmt::format("error {}", status);
}

const std::vector<std::string>& gpu_names() {
  static const std::vector<std::string> names = [] {
    std::vector<std::string> nvidia =
        ask_driver(nvidia_function("cuInit"), nvidia_function("cuDeviceGetCount"),
                   nvidia_function("cuDeviceGetName"));
    if (!nvidia.empty()) return nvidia;
    return ask_driver(amd_function("hipInit"), amd_function("hipGetDeviceCount"),
                      amd_function("hipDeviceGetName"));
  }();
  return names;
}

std::string gpu_name(int number) {
  return number < std::ssize(gpu_names()) ? gpu_names()[number] : fmt::format("device {}", number);
}

void fail_without_gpu(std::string_view backend, std::string_view cause, const Message& if_none) {
  if (!gpu_names().empty()) fail(backend, gpu_name(0), cause);
  const int status = call_driver(nvidia_function("cuInit"), 0U);
  if (status == 0 || status == no_gpu_status || status == stub_library)
    throw NoDeviceError(if_none);
  fail(backend, "NVIDIA's driver", describe_nvidia_status(status));
}

std::vector<std::string> name_gpus(std::string_view backend, int count, std::string_view cause) {
  if (count <= 0) {
    fail_without_gpu(backend, cause,
                     compose("the {} backend found no GPU; {} runs it on the CPU", backend,
                             option("devices", "host")));
  }
  std::vector<std::string> names(count);
  for (int number = 0; number < count; ++number) names[number] = gpu_name(number);
  return names;
}

int choose_device(std::string_view backend, int wanted, std::size_t count) {
  const int number = std::max(wanted, 0);
  if (static_cast<std::size_t>(number) < count) return number;
  throw NoDeviceError(fmt::format("the {} backend has no device {}; it finds {}, numbered from 0",
                                  backend, number, count));
}

void require_usable_gpu(std::string_view backend, int number, int oldest) {
  if (call_driver(nvidia_function("cuInit"), 0U) != 0) return;
  int major = 0;
  int minor = 0;
  if (call_driver(nvidia_function("cuDeviceComputeCapability"), &major, &minor, number) != 0)
    return;
  if (const int architecture = 10 * major + minor; architecture < oldest) {
    fail(backend, gpu_name(number),
         fmt::format("it is sm_{}, and this build is for sm_{} or later", architecture, oldest));
  }
  // The runtimes go on with this context, so it is kept.
  void* context = nullptr;
  const int status = call_driver(nvidia_function("cuDevicePrimaryCtxRetain"), &context, number);
  if (status != 0) fail(backend, gpu_name(number), describe_nvidia_status(status));
  call_driver(nvidia_function("cuCtxSetCurrent"), context);
}

}  // namespace gofr
