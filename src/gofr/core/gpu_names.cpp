#include "gofr/core/gpu_names.hpp"

#include <dlfcn.h>
#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "gofr/core/error.hpp"

namespace gofr {
namespace {

/// The two vendors' calls differ only in their prefix. The library stays open: a driver that has
/// started cannot be unloaded.
std::vector<std::string> ask_driver(const char* library, const std::string& prefix,
                                    const char* count_call) {
  void* driver = dlopen(library, RTLD_LAZY);
  if (driver == nullptr) return {};
  const auto find = [&](const char* call) { return dlsym(driver, (prefix + call).c_str()); };
  const auto start = reinterpret_cast<int (*)(unsigned)>(find("Init"));
  const auto get_count = reinterpret_cast<int (*)(int*)>(find(count_call));
  const auto get_name = reinterpret_cast<int (*)(char*, int, int)>(find("DeviceGetName"));
  if (start == nullptr || get_count == nullptr || get_name == nullptr) return {};
  int count = 0;
  if (start(0) != 0 || get_count(&count) != 0) return {};

  std::vector<std::string> names;
  for (int number = 0; number < count; ++number) {
    std::array<char, 256> name{};
    if (get_name(name.data(), name.size() - 1, number) != 0) break;
    names.emplace_back(name.data());
  }
  return names;
}

}  // namespace

const std::vector<std::string>& gpu_names() {
  static const std::vector<std::string> names = [] {
    std::vector<std::string> nvidia = ask_driver("libcuda.so.1", "cu", "DeviceGetCount");
    return nvidia.empty() ? ask_driver("libamdhip64.so", "hip", "GetDeviceCount") : nvidia;
  }();
  return names;
}

std::string gpu_name(int number) {
  return number < std::ssize(gpu_names()) ? gpu_names()[number] : fmt::format("device {}", number);
}

std::vector<std::string> name_gpus(std::string_view backend, int count) {
  if (count <= 0) {
    throw NoDeviceError(
        fmt::format("the {} backend found no GPU; --devices host runs it on the CPU", backend));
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

}  // namespace gofr
