// The three kernels, and the memory that their algorithms may touch.
//
// An offloading compiler makes the heap memory of its own files visible to the GPU, and no other.
// So a batch is copied in, and lambdas capture by value.
#pragma once

#include <atomic>
#include <cstring>
#include <execution>
#include <numeric>

#include "gofr/core/widest_vectors.hpp"
#include "gofr/tiling/workspace.hpp"

namespace gofr::backends::stdpar {

/// It is true if the compiler sends the algorithms to a GPU.
inline constexpr bool offloads = GOFR_STDPAR_OFFLOADS != 0;

/// A std::vector will not do, since the linker could pick the host compiler's copy of its members,
/// and with it ordinary memory.
struct Heap {
  static void* allocate(std::size_t bytes, const char* /*label*/) { return operator new(bytes); }
  static void release(void* data) { operator delete(data); }
  static void copy_in(void* to, const void* from, std::size_t size) { std::memcpy(to, from, size); }
  static constexpr auto copy_out = copy_in;
};

/// Keeps the numbers from 0 on in memory, since libstdc++ uses a single thread over
/// std::views::iota.
class Indices {
 public:
  /// Returns at least `size` of them.
  const std::int64_t* reserve(std::int64_t size) {
    std::int64_t* numbers = numbers_.reserve(size);
    if (size > size_) std::iota(numbers, numbers + size, 0);
    size_ = std::max(size_, size);
    return numbers;
  }

 private:
  tiling::Buffer<std::int64_t, Heap> numbers_{"the indices"};
  std::int64_t size_ = 0;
};

/// Where the algorithms run. The compiler chose that, and the program cannot.
struct Device : tiling::BasicDevice, Heap {
  std::shared_ptr<Indices> indices = std::make_shared<Indices>();
};

/// Runs an element's work. A CPU does that with its fused multiply-add, which baseline x86-64
/// lacks.
template <class Work>
GOFR_HD void with_fma(const Work& work) {
  if constexpr (offloads) {
    work();
  } else {
    with_widest_vectors([&](auto /*fused*/) GOFR_INLINED { work(); });
  }
}

/// Returns the earlier value. A relaxed atomic does not synchronise, so `par_unseq` allows it.
template <class T>
T atomic_add(T& counter, std::type_identity_t<T> amount) {
  return std::atomic_ref(counter).fetch_add(amount, std::memory_order_relaxed);
}

std::unique_ptr<Backend> make_naive(const Device& device);
std::unique_ptr<Backend> make_tiled(const Device& device);
std::unique_ptr<Backend> make_tuned(const Device& device);
std::unique_ptr<Backend> make_tuned_for_host(const Device& device);

}  // namespace gofr::backends::stdpar
