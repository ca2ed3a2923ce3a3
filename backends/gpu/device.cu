#include <atomic>

#include "device.hpp"
#include "gofr/core/error.hpp"
#include "gofr/core/gpu_names.hpp"

namespace gofr::backends::gpu {
namespace {

std::string prefix() {
  return std::string("the ") + rt::backend_name + " backend ";
}

std::string megabytes(std::size_t bytes) {
  return std::to_string(ceil_div<std::size_t>(bytes, 1'000'000)) + " MB";
}

/// The runtime also keeps a failure for the next `take_last_error`, which would blame a launch.
const char* consume(rt::Status status) {
  static_cast<void>(rt::take_last_error());
  return rt::describe(status);
}

/// Ignores a status, since a destructor cannot report it. Such a call fails only after an error
/// that was thrown.
void forgive(rt::Status status) {
  if (status != rt::success) consume(status);
}

int device_count() {
  int count = 0;
  const rt::Status status = rt::device_count(&count);
  if (status == rt::success && count > 0) return count;
  const std::string cause = status == rt::success ? "there is none" : consume(status);
  const bool lacks_driver = status == rt::no_driver;
  fail_without_gpu(
      rt::backend_name, cause,
      prefix() + "finds no GPU: " +
          (lacks_driver ? "the driver is missing, or older than this build needs" : cause) + "; " +
          option("backend", "simd") + " runs on the CPU");
}

rt::DeviceProperties properties_of(int device) {
  rt::DeviceProperties properties{};
  check(rt::device_properties(&properties, device), "asking about the device");
  return properties;
}

/// Any device that has started can pin memory for all.
std::atomic<int> started_device = 0;

void* pin(std::size_t bytes) {
  const DeviceScope scope(started_device);
  void* memory = nullptr;
  check(rt::allocate_pinned(&memory, bytes), "pinning host memory");
  return memory;
}

/// Lets a destructor free a handle. With no device current, the runtime would start the default
/// one.
template <class Handle>
void give_back(rt::Status (*release)(Handle), Handle handle) {
  const DeviceScope scope;
  forgive(rt::use_device(started_device));
  forgive(release(handle));
}

void unpin(void* memory) {
  give_back(rt::release_pinned, memory);
}

}  // namespace

void check(rt::Status status, const char* doing) {
  if (status != rt::success)
    throw Error(prefix() + "failed while " + doing + ": " + consume(status));
}

std::vector<std::string> device_names() {
  std::vector<std::string> names(device_count());
  for (std::size_t d = 0; d < names.size(); ++d) names[d] = properties_of(static_cast<int>(d)).name;
  return names;
}

Device::Device(const BackendOptions& options) {
  if (options.device == host_device) {
    throw NoDeviceError(prefix() + "cannot run on the host; " + option("backend", "simd") +
                        " does");
  }
  number = choose_device(rt::backend_name, options.device, device_count());
  // This creates the context, which fails if other programs hold the device or all its memory.
  if (const rt::Status status = rt::use_device(number); status != rt::success) {
    throw BrokenDeviceError(prefix() + "cannot use device " + std::to_string(number) + ": " +
                            consume(status));
  }
  started_device = number;
  const rt::DeviceProperties properties = properties_of(number);
  name = properties.name;
  multiprocessors = properties.multiProcessorCount;
  warp_size = warp::size_on_device(properties.warpSize);
  check(rt::shared_memory_limit(&shared_bytes, number), "asking about the device");
}

#ifdef __HIP__
DeviceScope::DeviceScope() {
  forgive(hipGetDevice(&number_));
}
DeviceScope::~DeviceScope() {
  forgive(rt::use_device(number_));
}
#else
DeviceScope::DeviceScope() {
  static void* const get = nvidia_function("cuCtxGetCurrent");
  if (get != nullptr) reinterpret_cast<int (*)(void**)>(get)(&context_);
}

DeviceScope::~DeviceScope() {
  static void* const set = nvidia_function("cuCtxSetCurrent");
  if (set != nullptr) reinterpret_cast<int (*)(void*)>(set)(context_);
}
#endif

DeviceScope::DeviceScope(int number) : DeviceScope() {
  check(rt::use_device(number), "choosing the device");
}

rt::KernelAttributes Device::load(const void* kernel) const {
  rt::KernelAttributes attributes{};
  if (const rt::Status status = rt::kernel_attributes(&attributes, kernel); status != rt::success) {
    throw BrokenDeviceError(prefix() + "cannot load its kernels on " + name + ": " +
                            consume(status) + "; build gofr for that architecture");
  }
  return attributes;
}

std::pmr::memory_resource* pinned_memory() {
  return tiling::pinned_memory<pin, unpin>();
}

Stream::~Stream() {
  if (!tiling::is_exiting()) give_back(rt::destroy_stream, handle_);
}

void DeviceMemory::release(void* memory) {
  give_back(rt::release, memory);
}

void* DeviceMemory::allocate(std::size_t bytes, const char* label) {
  void* memory = nullptr;
  const rt::Status status = rt::allocate(&memory, bytes);
  if (status == rt::out_of_memory) {
    consume(status);
    std::size_t free = 0;
    std::size_t total = 0;
    check(rt::memory_info(&free, &total), "asking about memory");
    throw Error("the GPU has too little memory: " + std::string(label) + " need " +
                megabytes(bytes) + ", and " + megabytes(free) + " of " + megabytes(total) +
                " are free; select fewer atoms, or use " + option("backend", "simd"));
  }
  check(status, "allocating memory");
  return memory;
}

}  // namespace gofr::backends::gpu
