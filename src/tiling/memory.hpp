// Memory that a backend keeps from batch to batch: buffers on a device, and pinned host memory.
#pragma once

#include <cstdlib>
#include <memory_resource>
#include <span>
#include <utility>

namespace gofr::tiling {

/// A global object may outlive a device's runtime, and must then leave its memory to the system.
/// The first call, made once the runtime has started, puts this handler ahead of the runtime's own.
inline bool is_exiting() {
  static bool exiting = false;
  [[maybe_unused]] static const int registered = std::atexit([] { exiting = true; });
  return exiting;
}

/// An array that grows when it must. `Memory` has `allocate(bytes, label)`, which throws Error if
/// there is no room, and `release(address)`; for copies, also `copy_in` and `copy_out`.
template <class T, class Memory>
class Buffer {
 public:
  /// `label` names the contents in a message.
  explicit Buffer(const char* label, Memory memory = {})
      : memory_(std::move(memory)), label_(label) {}
  Buffer(const Buffer&) = delete;
  Buffer(Buffer&&) = delete;
  Buffer& operator=(const Buffer&) = delete;
  Buffer& operator=(Buffer&&) = delete;
  ~Buffer() { release(); }

  [[nodiscard]] T* data() const { return data_; }

  /// Makes room for `size` elements. The contents are lost if the array has to grow.
  T* reserve(std::size_t size) {
    if (size <= capacity_) return data_;
    // Freeing waits for the whole device, so memory that has grown once gets room to grow again.
    if (data_ != nullptr) size += size / 8;
    release();
    data_ = static_cast<T*>(memory_.allocate(size * sizeof(T), label_));
    capacity_ = size;
    is_exiting();
    return data_;
  }

  T* upload(std::span<const T> from) {
    if (!from.empty()) memory_.copy_in(reserve(from.size()), from.data(), from.size_bytes());
    return data_;
  }

  /// Copies the array to the host, after all earlier work has ended.
  void download(std::span<T> to) const {
    if (!to.empty()) memory_.copy_out(to.data(), data_, to.size_bytes());
  }

 private:
  void release() {
    if (data_ != nullptr && !is_exiting()) memory_.release(data_);
    data_ = nullptr;
    capacity_ = 0;
  }

  Memory memory_;
  const char* label_;
  T* data_ = nullptr;
  std::size_t capacity_ = 0;
};

/// Host memory that a GPU copies from at the full speed of its bus, while kernels run.
template <void* (*Allocate)(std::size_t), void (*Release)(void*)>
std::pmr::memory_resource* pinned_memory() {
  class Pinned final : public std::pmr::memory_resource {
    void* do_allocate(std::size_t bytes, std::size_t /*alignment*/) override {
      void* data = Allocate(bytes > 0 ? bytes : 1);
      is_exiting();
      return data;
    }
    void do_deallocate(void* data, std::size_t /*bytes*/, std::size_t /*alignment*/) override {
      if (!is_exiting()) Release(data);
    }
    [[nodiscard]] bool do_is_equal(const memory_resource& other) const noexcept override {
      return this == &other;
    }
  };
  static auto* const never_destroyed = new Pinned;
  return never_destroyed;
}

}  // namespace gofr::tiling
