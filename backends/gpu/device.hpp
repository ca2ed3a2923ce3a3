// A device, and its streams and memory as objects. Every runtime call is checked.
#pragma once

#include <memory_resource>
#include <span>
#include <string>
#include <vector>

#include "gofr/core/backend.hpp"
#include "gofr/tiling/memory.hpp"
#include "runtime.hpp"

namespace gofr::backends::gpu {

/// The 64-bit atomicAdd takes this type.
using Count = unsigned long long;

/// Throws Error, saying what was being done, unless `status` is success.
void check(rt::Status status, const char* doing);

/// Lists the GPUs. Throws NoDeviceError, saying why, if there are none.
std::vector<std::string> device_names();

/// Puts back the thread's current device when it ends, since the thread may belong to a program
/// with GPU work of its own.
class DeviceScope : Immovable {
 public:
  DeviceScope();
  explicit DeviceScope(int number);
  ~DeviceScope();

 private:
  /// On NVIDIA's GPUs the context is kept, since choosing the default device would start that one
  /// too.
  [[maybe_unused]] void* context_ = nullptr;
  [[maybe_unused]] int number_ = 0;
};

struct Device {
  /// Makes the device that `options` name the calling thread's. Throws NoDeviceError.
  explicit Device(const BackendOptions& options);

  /// Loads a kernel now, not in its first launch. Throws BrokenDeviceError if the build has no code
  /// for this device.
  rt::KernelAttributes load(const void* kernel) const;

  int number;
  std::string name;
  int multiprocessors;
  int warp_size;
  /// The most shared memory that a block may have.
  int shared_bytes;
};

/// Returns page-locked host memory, which the device copies from while it computes.
std::pmr::memory_resource* pinned_memory();

class Stream {
 public:
  Stream() { check(rt::create_stream(&handle_), "creating a stream"); }
  Stream(const Stream&) = delete;
  Stream& operator=(const Stream&) = delete;
  ~Stream();

  [[nodiscard]] rt::StreamHandle handle() const { return handle_; }

  void wait() const { check(rt::wait(handle_), "counting"); }

 private:
  rt::StreamHandle handle_{};
};

struct DeviceMemory {
  /// Throws Error if the device has too little memory.
  static void* allocate(std::size_t bytes, const char* label);
  static void release(void* memory);
};

/// A buffer whose copies go on a stream.
template <class T>
struct DeviceArray : tiling::Buffer<T, DeviceMemory> {
  using tiling::Buffer<T, DeviceMemory>::Buffer;

  T* upload(std::span<const T> values, const Stream& stream) {
    T* to = this->reserve(values.size());
    if (values.empty()) return to;
    check(rt::upload(to, values.data(), values.size_bytes(), stream.handle()), "copying in");
    return to;
  }

  T* zeroed(std::size_t size, const Stream& stream) {
    check(rt::zero(this->reserve(size), size * sizeof(T), stream.handle()), "clearing memory");
    return this->data();
  }

  void download(std::span<T> values, const Stream& stream) const {
    check(rt::download(values.data(), this->data(), values.size_bytes(), stream.handle()),
          "copying out");
  }
};

/// Launches a kernel, and checks that it started.
template <class... Parameters, class... Arguments>
void launch(void (*kernel)(Parameters...), dim3 blocks, int threads, std::size_t shared_bytes,
            const Stream& stream, const Arguments&... arguments) {
  kernel<<<blocks, threads, shared_bytes, stream.handle()>>>(arguments...);
  check(rt::take_last_error(), "launching a kernel");
}

}  // namespace gofr::backends::gpu
