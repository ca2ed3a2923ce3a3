// An OpenMP device, memory that stays on it between batches, and the two kernels.
#pragma once

#include <omp.h>

#include <memory>
#include <span>
#include <string>

#include "gofr/core/backend.hpp"
#include "gofr/core/error.hpp"

namespace gofr::backends::openmp {

struct Device {
  /// For the `device` clause. The host has a number too.
  int number;
  bool is_host;
  std::string name;
  std::pmr::memory_resource* host_memory = std::pmr::get_default_resource();

  /// A GPU takes a team for each piece of work, and the host one for each core.
  [[nodiscard]] int teams(std::int64_t pieces) const {
    return static_cast<int>(
        clamped<std::int64_t>(pieces, 1, is_host ? omp_get_max_threads() : 1 << 24));
  }
};

template <class T>
class Buffer {
 public:
  Buffer(const Device& device, const char* label)
      : label_(label), data_(nullptr, Free{device.number}) {}

  T* reserve(std::size_t size) {
    if (size > capacity_) {
      data_.reset();
      capacity_ = 0;
      data_.reset(static_cast<T*>(omp_target_alloc(size * sizeof(T), device())));
      if (!data_) throw Error(std::string("the OpenMP device has no room for the ") + label_);
      capacity_ = size;
    }
    return data_.get();
  }

  T* upload(std::span<const T> from) {
    copy(reserve(from.size()), from.data(), from.size_bytes(), device(), omp_get_initial_device());
    return data_.get();
  }

  void download(std::span<T> to) const {
    copy(to.data(), data_.get(), to.size_bytes(), omp_get_initial_device(), device());
  }

 private:
  struct Free {
    int device;
    void operator()(T* data) const { omp_target_free(data, device); }
  };

  [[nodiscard]] int device() const { return data_.get_deleter().device; }

  void copy(T* to, const T* from, std::size_t bytes, int to_device, int from_device) const {
    if (bytes > 0 && omp_target_memcpy(to, from, bytes, 0, 0, to_device, from_device) != 0) {
      throw Error(std::string("OpenMP could not copy the ") + label_);
    }
  }

  const char* label_;
  std::unique_ptr<T, Free> data_;
  std::size_t capacity_ = 0;
};

/// What the two kernels have in common.
class OpenMpBackend : public Backend {
 public:
  explicit OpenMpBackend(Device device) : device_(std::move(device)) {}

  [[nodiscard]] std::string device() const final { return device_.name; }
  [[nodiscard]] std::pmr::memory_resource* host_memory() const final { return device_.host_memory; }

 protected:
  Device device_;
};

std::unique_ptr<Backend> make_naive(const Device& device);
std::unique_ptr<Backend> make_tuned(const Device& device, std::size_t scratch_limit);

}  // namespace gofr::backends::openmp
