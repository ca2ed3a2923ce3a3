// What a backend is: one blocking call that counts a batch.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <memory>
#include <memory_resource>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "gofr/core/batch.hpp"
#include "gofr/core/immovable.hpp"

namespace gofr {

enum class Kernel : std::uint8_t {
  naive,  ///< Every pair through `pair_bin`: the textbook version.
  tiled,  ///< Still every pair, but a tile of atoms at a time, into a private histogram.
  tuned,  ///< The best that the programming model can do.
};

inline constexpr std::array all_kernels{Kernel::naive, Kernel::tiled, Kernel::tuned};

constexpr std::string_view kernel_name(Kernel kernel) {
  return std::array{"naive", "tiled", "tuned"}[static_cast<std::size_t>(kernel)];
}

/// Picks the naive, tiled or tuned factory.
template <class Function>
constexpr Function kernel_among(Kernel kernel, Function naive, Function tiled, Function tuned) {
  return std::array{naive, tiled, tuned}[static_cast<std::size_t>(kernel)];
}

/// This number stands for the CPU wherever a device's number is expected.
inline constexpr int host_device = -1;

/// This number stands for the backend's first device, or for the CPU if it runs nowhere else. Any
/// backend that can run on the CPU takes `host_device` too.
inline constexpr int default_device = -2;

struct BackendOptions {
  Kernel kernel = Kernel::tuned;
  int device = default_device;
  /// Caps the on-chip memory of a block of threads, in bytes, to act like a smaller device.
  std::size_t scratch_limit = std::numeric_limits<std::size_t>::max();
  /// The most threads that may count at once on the CPU.
  int threads = std::numeric_limits<int>::max();
};

// A backend may also turn a file's bytes into batches, and search for the neighbours of single
// sites. src/input/decoding defines these three.
class BatchMaker;
class NeighbourSearch;
struct SiteRecipe;

/// Copies from a device's memory, once the work on its default stream is done. Throws Error.
using Download = void (*)(int device, const void* from, void* to, std::size_t bytes);

/// One thread at a time may use an object. Overlap comes from several objects.
class Backend : public Interface {
 public:
  /// Adds the batch's pairs to `counts[group pair][bin]`, each in the bin that `pair_bin` gives.
  /// Throws Error if the device fails or is too small.
  virtual void count(const Batch& batch, std::span<std::uint64_t> counts) = 0;

  /// Names the processor that `count` really runs on.
  [[nodiscard]] virtual std::string device() const = 0;

  /// Returns how many CPU threads count at once, for all the backend's objects together. It is 0 if
  /// each object counts on its caller's thread, or on a device.
  [[nodiscard]] virtual int threads() const { return 0; }

  /// Estimates the pairs counted in a second, to within a factor of a few. Those are the pairs in
  /// range for `tuned`, and else all pairs. The estimate only sizes the calls, so that each is
  /// short enough for progress and cancellation.
  [[nodiscard]] virtual double rough_rate() const = 0;

  /// Makes the allocations that `count` would make for this batch, so that they are not timed as
  /// counting. Calling it is optional.
  virtual void reserve(const Batch& /*batch*/) {}

  /// Returns the memory that `count` reads positions from fastest. It lives as long as the program.
  [[nodiscard]] virtual std::pmr::memory_resource* host_memory() const {
    return std::pmr::get_default_resource();
  }

  /// Returns what makes batches on the device for `count`, or null if the backend has no such
  /// thing. `recipe` need not outlive the call.
  [[nodiscard]] virtual std::shared_ptr<BatchMaker> batch_maker(const SiteRecipe& /*recipe*/) {
    return nullptr;
  }

  /// Returns null unless it can answer some questions about neighbours faster than the host.
  [[nodiscard]] virtual std::shared_ptr<NeighbourSearch> neighbour_search() { return nullptr; }
};

/// An entry describes a backend to the harness. Its folder defines
/// `gofr::backends::<name>::entry()`.
struct BackendEntry {
  std::string_view name;
  std::string_view summary;
  /// It is true if the backend runs on a device other than the CPU unless it is told otherwise.
  bool offloads;
  /// This many backend objects, each with a batch in hand, keep one device busy.
  int workers;
  /// Lists the devices by number. Throws NoDeviceError, saying why, if there are none.
  std::vector<std::string> (*devices)();
  /// Throws NoDeviceError if the device that `options` names is not there.
  std::unique_ptr<Backend> (*create)(const BackendOptions& options);
  /// Copies a caller's positions from a device. It is null for a backend without a `batch_maker`.
  Download download = nullptr;

  [[nodiscard]] bool makes_batches() const { return download != nullptr; }
};

/// Returns the model name of this machine's processor.
std::string host_name();

/// Throws NoDeviceError if `options` name a device. A backend that runs on the CPU alone calls it.
void require_host(std::string_view backend, const BackendOptions& options);

}  // namespace gofr
