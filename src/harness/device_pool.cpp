#include "gofr/harness/device_pool.hpp"

#include <tbb/task_arena.h>

#include <algorithm>
#include <utility>

#include "gofr/core/error.hpp"
#include "gofr/harness/registry.hpp"
#include "gofr/harness/work.hpp"

namespace gofr {
namespace {

// Keeps a call short enough for progress and cancellation, with several workers on one device.
constexpr double seconds_per_call = 0.25;

// These are 12 MB, which fill a GPU and hide its launches, yet are quick to pin.
constexpr std::size_t device_batch_atoms = 1'000'000;
// On the CPU, a smaller batch stays in the cache from the reader to the kernel.
constexpr std::size_t host_batch_atoms = 200'000;

constexpr double max_parts = 1e6;

}  // namespace

DevicePool::DevicePool(const BackendEntry& entry, BackendOptions options,
                       std::span<const int> devices)
    : entry_(entry), kernel_(kernel_for(kernels_of(entry), options.kernel)) {
  const BusyClock::Interval interval(startup_, "Startup");
  options.kernel = kernel_;
  options.threads = std::min(options.threads, tbb::this_task_arena::max_concurrency());
  const std::size_t device_count = std::max<std::size_t>(devices.size(), 1);
  for (std::size_t w = 0; w < device_count * entry.workers; ++w) {
    if (!devices.empty()) options.device = devices[w % device_count];
    workers_.push_back({entry.create(options)});
    if (w < device_count) device_ += (w == 0 ? "" : " + ") + workers_.back().backend->device();
  }
  Backend& first = *workers_.front().backend;
  rate_ = first.rough_rate();
  threads_ = first.threads() > 0 ? first.threads()
                                 : std::min(static_cast<int>(workers()), options.threads);
  if (declaration_of(entry.name).self_test) self_test(first, subject());
}

std::pmr::memory_resource* DevicePool::host_memory() const {
  return workers_.front().backend->host_memory();
}

double DevicePool::expected_seconds(double pairs, const Cell& cell, double rmax) const {
  return pairs * (kernel_ != Kernel::tuned ? 1 : share_in_range(cell, rmax)) / rate_;
}

bool DevicePool::is_full(std::size_t atoms, double seconds) const {
  return atoms >= (entry_.offloads ? device_batch_atoms : host_batch_atoms) ||
         seconds >= seconds_per_call / 2;
}

std::int32_t DevicePool::parts_for(const Batch& batch) const {
  double seconds = 0;
  for (std::size_t f = 0; f < batch.frames.size(); ++f) {
    const double pairs = kernel_ != Kernel::tuned
                             ? batch.pairs_in(f)
                             : pairs_in_range(batch, f, seconds_per_call * rate_);
    seconds += pairs / rate_;
  }
  const double parts = std::ceil(seconds / seconds_per_call / batch.part.count);
  return static_cast<std::int32_t>(std::max(1.0, std::min(parts, max_parts / batch.part.count)));
}

std::shared_ptr<BatchMaker> DevicePool::batch_maker(std::size_t worker, const SiteRecipe& recipe) {
  const BusyClock::Interval interval(startup_, "Startup");
  return workers_[worker].backend->batch_maker(recipe);
}

void DevicePool::reserve(std::size_t worker, const Batch& batch) {
  if (std::exchange(workers_[worker].reserved, true)) return;
  const BusyClock::Interval interval(startup_, "Startup");
  workers_[worker].backend->reserve(batch);
}

bool DevicePool::count(std::size_t worker, const Batch& batch, std::span<std::uint64_t> counts,
                       const std::function<bool(double)>& proceed) {
  reserve(worker, batch);
  const std::int32_t parts = parts_for(batch);
  for (std::int32_t k = 0; k < parts; ++k) {
    if (k > 0 && proceed && !proceed(1.0 * k / parts)) return false;
    Batch part = batch;
    part.part = {batch.part.index + k * batch.part.count, parts * batch.part.count};
    part.continues = k > 0;
    const BusyClock::Interval interval(counting_, "Pair_Calculation");
    // Isolation keeps this thread from taking up other stages while it waits, under this clock.
    tbb::this_task_arena::isolate([&] { workers_[worker].backend->count(part, counts); });
  }
  return true;
}

void DevicePool::search(const std::function<void()>& work) {
  const BusyClock::Interval interval(counting_, "Search");
  work();
}

std::string DevicePool::subject() const {
  return fmt::format("{} ({})", entry_.name, kernel_name(kernel_));
}

bool DevicePool::verify(const Batch& batch, std::span<const std::uint64_t> counts,
                        const std::function<bool()>& proceed) const {
  const Counts reference = reference_counts(batch, proceed);
  if (proceed && !proceed()) return false;
  require_equal(counts, reference, batch.bins, subject());
  return true;
}

}  // namespace gofr
