#include "gofr/harness/self_test.hpp"

#include <mutex>
#include <set>

#include "gofr/core/error.hpp"
#include "gofr/harness/build_info.hpp"
#include "gofr/harness/decks.hpp"
#include "gofr/harness/registry.hpp"
#include "gofr/harness/verify.hpp"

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
