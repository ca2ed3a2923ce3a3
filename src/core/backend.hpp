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

/// The CPU, where a device's number is due.
inline constexpr int host_device = -1;

/// The backend's first device, or the CPU for a backend that runs nowhere else. Any backend that
/// can run there takes `host_device` too.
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

  /// The processor that `count` really runs on.
  [[nodiscard]] virtual std::string device() const = 0;

  /// The CPU's threads that count at once, for all the backend's objects together. It is 0 if each
  /// object counts on its caller's thread, or on a device.
  [[nodiscard]] virtual int threads() const { return 0; }

  /// Pairs a second, within a factor of a few: those in range for `tuned`, and else all pairs.
  /// It only sizes the calls, so that each is short enough for progress and cancellation.
  [[nodiscard]] virtual double rough_rate() const = 0;

  /// Makes the allocations that `count` would make for this batch, so that they are not timed as
  /// counting. Calling it is optional.
  virtual void reserve(const Batch& /*batch*/) {}

  /// The memory that `count` reads positions from fastest. It lives as long as the program.
  [[nodiscard]] virtual std::pmr::memory_resource* host_memory() const {
    return std::pmr::get_default_resource();
  }

  /// Null unless it can make its own batches, which `count` then takes. `recipe` need not last.
  [[nodiscard]] virtual std::shared_ptr<BatchMaker> batch_maker(const SiteRecipe& /*recipe*/) {
    return nullptr;
  }

  /// Null unless it can answer some questions about neighbours faster than the host.
  [[nodiscard]] virtual std::shared_ptr<NeighbourSearch> neighbour_search() { return nullptr; }
};

/// How a backend presents itself. Its folder defines `gofr::backends::<name>::entry()`.
struct BackendEntry {
  std::string_view name;
  std::string_view summary;
  /// Whether it runs on a device other than the CPU unless told otherwise.
  bool offloads;
  /// How many objects, each with a batch in hand, keep one device busy.
  int workers;
  /// The devices that it finds, by number. Throws NoDeviceError, saying why, if there are none.
  std::vector<std::string> (*devices)();
  /// Throws NoDeviceError if the device that `options` names is not there.
  std::unique_ptr<Backend> (*create)(const BackendOptions& options);
  /// For a caller's positions on a device. Null unless its objects have a `batch_maker`.
  Download download = nullptr;
  /// The best kernel that it has. `KERNELS` in its CMakeLists.txt can rule out others too.
  Kernel best_kernel = Kernel::tuned;

  [[nodiscard]] bool makes_batches() const { return download != nullptr; }
};

/// The model name of this machine's processor.
std::string host_name();

/// For a backend that runs on the CPU alone: throws NoDeviceError if `options` name a device.
void require_host(std::string_view backend, const BackendOptions& options);

}  // namespace gofr
