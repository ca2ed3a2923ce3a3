// The objects of one backend, on one or more devices. The pipeline, the tests and the benchmarks
// all count through this class, which times and checks them; no backend does that itself.
#pragma once

#include <functional>
#include <memory>
#include <vector>

#include "gofr/core/backend.hpp"
#include "gofr/harness/clocks.hpp"
#include "gofr/harness/verify.hpp"

namespace gofr {

class DevicePool {
 public:
  /// Starts `entry.workers` backend objects on each of `devices`, or on `options.device` if that is
  /// empty. Throws NoDeviceError if one is not there, and VerificationError if it fails its
  /// self-test.
  DevicePool(const BackendEntry& entry, BackendOptions options, std::span<const int> devices = {});

  /// Each worker takes one batch at a time. Different workers may be used from different threads.
  [[nodiscard]] std::size_t workers() const { return workers_.size(); }

  /// Worker w is on the device that stands at `w % device_count()` in the list.
  [[nodiscard]] std::size_t device_count() const { return workers_.size() / entry_.workers; }

  [[nodiscard]] std::string_view backend() const { return entry_.name; }
  [[nodiscard]] Kernel kernel() const { return kernel_; }
  [[nodiscard]] const std::string& device() const { return device_; }
  /// Returns how many CPU threads count, or feed the devices.
  [[nodiscard]] int threads() const { return threads_; }
  [[nodiscard]] std::pmr::memory_resource* host_memory() const;

  /// See `Backend::rough_rate`.
  [[nodiscard]] double rough_rate() const { return rate_; }

  /// Estimates how long it takes to count `pairs` pairs of atoms in a cell, in range or not.
  [[nodiscard]] double expected_seconds(double pairs, const Cell& cell, double rmax) const;

  /// Tells whether a batch of that many atoms and expected seconds is large enough to close.
  [[nodiscard]] bool is_full(std::size_t atoms, double seconds) const;

  [[nodiscard]] Download download() const { return entry_.download; }
  [[nodiscard]] bool makes_batches() const { return entry_.makes_batches(); }
  [[nodiscard]] std::shared_ptr<BatchMaker> batch_maker(std::size_t worker,
                                                        const SiteRecipe& recipe);
  [[nodiscard]] std::shared_ptr<NeighbourSearch> neighbour_search(std::size_t worker) {
    return workers_[worker].backend->neighbour_search();
  }

  /// Makes a worker's first allocations, unless that is done. `count` does so too.
  void reserve(std::size_t worker, const Batch& batch);

  /// Adds a batch to `counts`. A long one is counted in parts: after each but the last, `proceed`
  /// gets the share that is done. If it says no, this returns false and `counts` are not whole.
  bool count(std::size_t worker, const Batch& batch, std::span<std::uint64_t> counts,
             const std::function<bool(double)>& proceed = {});

  /// Runs a search for neighbours under the clock of counting.
  void search(const std::function<void()>& work);

  /// Throws VerificationError unless `counts` are the serial backend's for `batch`. Returns false
  /// instead if `proceed` says no. Once it has, it must keep saying no.
  bool verify(const Batch& batch, std::span<const std::uint64_t> counts,
              const std::function<bool()>& proceed = {}) const;

  /// Names the backend and its kernel, as in "cuda (tuned)".
  [[nodiscard]] std::string subject() const;

  /// Returns the wall time spent creating contexts, loading kernels and making first allocations.
  [[nodiscard]] double startup_seconds() const { return startup_.seconds(); }
  /// Returns the wall time during which any batch was being counted, with sorting and transfers.
  [[nodiscard]] double count_seconds() const { return counting_.seconds(); }

 private:
  struct Worker {
    std::unique_ptr<Backend> backend;
    bool reserved = false;
  };

  [[nodiscard]] std::int32_t parts_for(const Batch& batch) const;

  BackendEntry entry_;
  Kernel kernel_;
  std::vector<Worker> workers_;
  std::string device_;
  double rate_ = 0;
  int threads_ = 1;
  BusyClock startup_;
  BusyClock counting_;
};

}  // namespace gofr
