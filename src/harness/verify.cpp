#include "gofr/harness/verify.hpp"

#include <tbb/enumerable_thread_specific.h>
#include <tbb/parallel_for.h>

#include <algorithm>
#include <cmath>
#include <mutex>
#include <set>

#include "gofr/core/error.hpp"
#include "gofr/core/profile_range.hpp"
#include "gofr/harness/build_info.hpp"
#include "gofr/harness/decks.hpp"
#include "gofr/harness/registry.hpp"
#include "gofr/harness/work.hpp"

namespace gofr {
namespace {

void check_sample(Backend& backend, const Deck& deck) {
  BatchBuffer buffer(Bins::with_count(deck.rmax, deck.bins), deck.groups, deck.group_pairs());
  buffer.reset(std::array{deck.atoms});
  deck.fill(0, buffer.room(0));
  buffer.commit(0, deck.cell, deck.group_sizes());
  const Batch batch = buffer.view();
  Counts counts(batch.count_size());
  Counts reference = counts;
  backend.count(batch, counts);
  find_backend("serial").create({})->count(batch, reference);
  require_equal(counts, reference, batch.bins, "it");
}

}  // namespace

Counts reference_counts(const Batch& batch, const std::function<bool()>& proceed) {
  const ProfileRange range("Verify");
  const BackendEntry& serial = find_backend("serial");
  // Each part sorts its frame again, so they are no shorter than cancellation needs.
  const double pairs_per_part = serial.create({})->rough_rate() / 2;
  const double threads = tbb::this_task_arena::max_concurrency();
  tbb::enumerable_thread_specific<Counts> counts(batch.count_size());
  tbb::parallel_for(std::size_t{0}, batch.frames.size(), [&](std::size_t f) {
    const double pairs = pairs_in_range(batch, f, pairs_per_part);
    const double wanted =
        std::max(pairs / pairs_per_part, threads / static_cast<double>(batch.frames.size()));
    const int parts = static_cast<int>(std::ceil(std::min(wanted, 1e6)));
    tbb::parallel_for(0, parts, [&](int index) {
      if (proceed && !proceed()) return;
      Batch part = batch.slice(f, 1);
      part.part = {index, parts};
      serial.create({})->count(part, counts.local());
    });
  });
  Counts total(batch.count_size());
  for (const Counts& some : counts) add_counts(total, some);
  return total;
}

void require_equal(std::span<const std::uint64_t> counts, std::span<const std::uint64_t> reference,
                   const Bins& bins, std::string_view subject) {
  const auto [got, wanted] = std::ranges::mismatch(counts, reference);
  if (got == counts.end()) return;
  const auto index = got - counts.begin();
  const auto bin = static_cast<std::int32_t>(index % bins.count);
  throw VerificationError(
      "{} counted {} pairs in bin {} (r from {:g} to {:g}) of histogram {}, but serial counted {}",
      subject, *got, bin, bins.edge(bin), bins.edge(bin + 1), index / bins.count, *wanted);
}

void self_test(Backend& backend, const std::string& subject) {
  static std::mutex mutex;
  static std::set<std::string> passed;
  const std::string key = subject + backend.device();
  const std::scoped_lock lock(mutex);
  if (passed.contains(key)) return;
  try {
    // A crystal's pairs lie on the edges of bins, where any change in rounding shows.
    check_sample(backend, {"crystal", 512, Cell::orthorhombic(16.8, 16.8, 16.8), 8.4, 40, 1,
                           Deck::Filling::lattice});
    check_sample(backend, {"skewed", 700, {{{20, 0, 0}, {0, 20, 0}, {10, 10, 15}}}, 7, 2000, 1});
  } catch (const VerificationError& error) {
    throw VerificationError(
        "{} failed its self-test on {}: {}. Its kernel does not work as {} compiled it; use "
        "another {} or {}, or another compiler",
        subject, backend.device(), error.message(), build_info().compiler, option("kernel"),
        option("backend"));
  }
  passed.insert(key);
}

}  // namespace gofr
