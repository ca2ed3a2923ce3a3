#include "gofr/harness/verify.hpp"

#include <tbb/enumerable_thread_specific.h>
#include <tbb/parallel_for.h>

#include <algorithm>
#include <cmath>

#include "gofr/core/error.hpp"
#include "gofr/core/profile_range.hpp"
#include "gofr/harness/registry.hpp"
#include "gofr/harness/work.hpp"

namespace gofr {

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

}  // namespace gofr
