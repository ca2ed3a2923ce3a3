// A Kokkos execution space, its memory, and the three kernels.
#pragma once

#include <Kokkos_Core.hpp>

#include "gofr/core/error.hpp"
#include "gofr/tiling/workspace.hpp"

namespace gofr::backends::kokkos {

/// Whoever built Kokkos chose it.
using Space = Kokkos::DefaultExecutionSpace;
using Range = Kokkos::RangePolicy<Space, Kokkos::IndexType<std::int64_t>>;
using Teams = Kokkos::TeamPolicy<Space>;
using Team = Teams::member_type;

inline constexpr bool on_host = std::is_same_v<Space, Kokkos::DefaultHostExecutionSpace>;

struct Device : tiling::BasicDevice {
  /// On a GPU, this is a stream of the backend object's own.
  std::shared_ptr<Space> space;

  static void* allocate(std::size_t bytes, const char* label) try {
    return Kokkos::kokkos_malloc<Space::memory_space>(std::string("gofr: ") + label, bytes);
  } catch (const std::exception& error) {
    throw Error(error.what());
  }

  /// A program that started Kokkos itself may also have ended it.
  static void release(void* data) {
    if (Kokkos::is_initialized()) Kokkos::kokkos_free<Space::memory_space>(data);
  }

  void copy_in(void* to, const void* from, std::size_t bytes) const {
    copy<Space::memory_space, Kokkos::HostSpace>(to, from, bytes);
  }

  void copy_out(void* to, const void* from, std::size_t bytes) const {
    copy<Kokkos::HostSpace, Space::memory_space>(to, from, bytes);
    space->fence();
  }

 private:
  template <class To, class From>
  void copy(void* to, const void* from, std::size_t bytes) const {
    Kokkos::deep_copy(*space, Kokkos::View<char*, To>(static_cast<char*>(to), bytes),
                      Kokkos::View<const char*, From>(static_cast<const char*>(from), bytes));
  }
};

std::unique_ptr<Backend> make_naive(const Device& device);
std::unique_ptr<Backend> make_tiled(const Device& device);
std::unique_ptr<Backend> make_tuned(const Device& device);
std::unique_ptr<Backend> make_tuned_for_host(const Device& device);

}  // namespace gofr::backends::kokkos
