#include "gofr/harness/harness.hpp"

#include <fmt/core.h>
#include <tbb/parallel_for.h>

#include <algorithm>
#include <atomic>

#include "gofr/core/error.hpp"
#include "gofr/core/profile_range.hpp"

namespace gofr {
namespace {

// Keeps a call short enough for progress and cancellation, with several workers on one device.
constexpr double seconds_per_call = 0.25;

// 12 MB: on a GPU, enough to fill the device and to hide the launches, yet quick to pin.
constexpr std::size_t device_batch_atoms = 1'000'000;
// On the CPU, a smaller batch stays in the cache from the reader to the kernel.
constexpr std::size_t host_batch_atoms = 200'000;

constexpr double max_parts = 1e6;

}  // namespace

Harness::Harness(const BackendEntry& entry, BackendOptions options, std::span<const int> devices)
    : entry_(entry), kernel_(options.kernel) {
  const ProfileRange range("Startup");
  const BusyClock::Interval interval(startup_);
  const std::size_t device_count = std::max<std::size_t>(devices.size(), 1);
  for (std::size_t w = 0; w < device_count * entry.workers; ++w) {
    if (!devices.empty()) options.device = devices[w % device_count];
    workers_.push_back({entry.create(options)});
    if (w < device_count) device_ += (w == 0 ? "" : " + ") + workers_.back().backend->device();
  }
  rate_ = workers_.front().backend->rough_rate();
}

std::pmr::memory_resource* Harness::host_memory() const {
  return workers_.front().backend->host_memory();
}

double Harness::expected_seconds(double pairs, const Cell& cell, double rmax) const {
  return pairs * (kernel_ == Kernel::naive ? 1 : share_in_range(cell, rmax)) / rate_;
}

bool Harness::is_full(std::size_t atoms, double seconds) const {
  return atoms >= (entry_.offloads ? device_batch_atoms : host_batch_atoms) ||
         seconds >= seconds_per_call / 2;
}

std::int32_t Harness::parts_for(const Batch& batch) const {
  double seconds = 0;
  for (std::size_t f = 0; f < batch.frames.size(); ++f) {
    seconds += expected_seconds(batch.pairs_in(f), batch.frames[f].cell, batch.bins.rmax);
  }
  const double parts = std::ceil(seconds / seconds_per_call / batch.part.count);
  return static_cast<std::int32_t>(std::max(1.0, std::min(parts, max_parts / batch.part.count)));
}

void Harness::reserve(Worker& worker, const Batch& batch) {
  if (worker.reserved) return;
  const ProfileRange range("Startup");
  const BusyClock::Interval interval(startup_);
  worker.backend->reserve(batch);
  worker.reserved = true;
}

bool Harness::count(std::size_t worker, const Batch& batch, std::span<std::uint64_t> counts,
                    const std::function<bool(double)>& proceed) {
  Worker& own = workers_[worker];
  reserve(own, batch);
  const std::int32_t parts = parts_for(batch);
  for (std::int32_t k = 0; k < parts; ++k) {
    if (k > 0 && proceed && !proceed(1.0 * k / parts)) return false;
    Batch part = batch;
    part.part = {batch.part.index + k * batch.part.count, parts * batch.part.count};
    part.continues = k > 0;
    const ProfileRange range("Pair_Calculation");
    const BusyClock::Interval interval(counting_);
    // Isolation keeps this thread from taking up other stages while it waits, under this clock.
    tbb::this_task_arena::isolate([&] { own.backend->count(part, counts); });
  }
  return true;
}

std::string Harness::subject() const {
  return fmt::format("{} ({})", entry_.name, kernel_name(kernel_));
}

bool Harness::verify(const Batch& batch, std::span<const std::uint64_t> counts,
                     const std::function<bool()>& proceed) const {
  const Counts reference = reference_counts(batch, proceed);
  if (proceed && !proceed()) return false;
  require_equal(counts, reference, batch.bins, subject());
  return true;
}

double Harness::measure(std::span<const Batch> batches, const Digest& expected) {
  for (Worker& worker : workers_) reserve(worker, batches.front());
  std::vector<Counts> counts(workers(), Counts(batches.front().count_size()));
  std::atomic<std::size_t> next = 0;
  const double before = count_seconds();
  tbb::parallel_for(std::size_t{0}, workers(), [&](std::size_t w) {
    for (std::size_t b = next++; b < batches.size(); b = next++) count(w, batches[b], counts[w]);
  });
  const double seconds = count_seconds() - before;

  for (std::size_t w = 1; w < workers(); ++w) add_counts(counts[0], counts[w]);
  if (const Digest got = digest_of(counts[0]); got != expected) {
    throw VerificationError(
        fmt::format("{} counted {} pairs with digest {:016x}, but serial {} with digest {:016x}",
                    subject(), got.pairs, got.hash, expected.pairs, expected.hash));
  }
  return seconds;
}

}  // namespace gofr
