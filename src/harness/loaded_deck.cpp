#include "gofr/harness/loaded_deck.hpp"

#include <tbb/parallel_for.h>

#include <atomic>
#include <numeric>

#include "gofr/harness/frame_share.hpp"

namespace gofr {
namespace {

constexpr double warm_up_seconds = 0.02;

Digest digest_of(const Counts& counts) {
  return {std::reduce(counts.begin(), counts.end()), hash_of(counts)};
}

}  // namespace

WrongDigest::WrongDigest(const std::string& subject, Digest counted, Digest expected)
    : VerificationError(
          "{} counted {} pairs with digest {:016x}, but serial {} with digest {:016x}", subject,
          counted.pairs, counted.hash, expected.pairs, expected.hash),
      digest(counted) {}

LoadedDeck::LoadedDeck(const Deck& deck, std::size_t frames, const DevicePool& pool,
                       Communicator& ranks, Scaling scaling)
    : ranks_(ranks),
      scaling_(scaling),
      frame_seconds_(pool.expected_seconds(deck.atom_pairs(), deck.cell, deck.rmax)) {
  const RankShare share = scaling == Scaling::strong
                              ? share_of_rank(frames, ranks.rank(), ranks.size(), true)
                              : RankShare{0, frames};
  // A kernel cuts its work to fit its device, and the parts of different cuts do not add up.
  if (share.split && !ranks.agree(pool.device())) {
    throw Error(
        "a frame can be split only among ranks with equal devices and threads; give each rank as "
        "many, or use ranks that divide the deck's frames");
  }
  ranks.together([&] {
    load(deck, share.first, share.first + share.count, {}, pool);
    if (const auto& split = share.split)
      load(deck, split->place, split->place + 1, split->part, pool);
  });
}

void LoadedDeck::load(const Deck& deck, std::size_t first, std::size_t end, Part part,
                      const DevicePool& pool) {
  std::size_t per_batch = 1;
  while (!pool.is_full(per_batch * deck.atoms, static_cast<double>(per_batch) * frame_seconds_)) {
    ++per_batch;
  }
  const std::vector<std::size_t> group_sizes = deck.group_sizes();
  for (; first < end; first += per_batch) {
    BatchBuffer& buffer = buffers_.emplace_back(Bins::with_count(deck.rmax, deck.bins), deck.groups,
                                                deck.group_pairs(), pool.host_memory());
    const std::size_t size = std::min(per_batch, end - first);
    buffer.reset(std::vector(size, deck.atoms));
    tbb::parallel_for(std::size_t{0}, size, [&](std::size_t f) {
      deck.fill(first + f, buffer.room(f));
      buffer.commit(f, deck.cell, group_sizes);
    });
    batches_.push_back(buffer.view());
    batches_.back().part = part;
  }
}

void LoadedDeck::warm_up(DevicePool& pool) const {
  ranks_.together([&] {
    Batch sliver = batches_.front();
    const double seconds = frame_seconds_ * static_cast<double>(sliver.frames.size());
    sliver.part = {0, static_cast<std::int32_t>(clamped(seconds / warm_up_seconds, 1.0, 1e6))};
    Counts unused(sliver.count_size());
    for (std::size_t w = 0; w < pool.workers(); ++w) {
      pool.reserve(w, batches_.front());
      pool.count(w, sliver, unused);
    }
  });
}

double LoadedDeck::measure(DevicePool& pool, const Digest& expected) const {
  std::vector<Counts> counts(pool.workers(), Counts(batches_.front().count_size()));
  std::atomic<std::size_t> next = 0;
  const double before = pool.count_seconds();
  ranks_.together([&] {
    tbb::parallel_for(std::size_t{0}, pool.workers(), [&](std::size_t w) {
      for (std::size_t b = next++; b < batches_.size(); b = next++)
        pool.count(w, batches_[b], counts[w]);
    });
  });
  const double seconds = pool.count_seconds() - before;

  for (std::size_t w = 1; w < pool.workers(); ++w) add_counts(counts[0], counts[w]);
  if (scaling_ == Scaling::strong) ranks_.add_up(counts[0]);
  for (const Digest counted : ranks_.join(std::vector{digest_of(counts[0])})) {
    if (counted != expected) throw WrongDigest(pool.subject(), counted, expected);
  }
  return std::ranges::max(ranks_.join(std::vector{seconds}));
}

Digest LoadedDeck::reference_digest() const {
  Counts total(batches_.front().count_size());
  for (const Batch& batch : batches_) {
    // The reference counts whole frames, so one rank does those that are split.
    if (batch.part.index == 0) add_counts(total, reference_counts(batch));
  }
  if (scaling_ == Scaling::strong) ranks_.add_up(total);
  return digest_of(total);
}

}  // namespace gofr
