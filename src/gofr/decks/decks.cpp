#include "gofr/decks/decks.hpp"

#include <tbb/parallel_for.h>

#include <atomic>
#include <numeric>

#include "gofr/core/error.hpp"

namespace gofr {
namespace {

/// Number `index` of the SplitMix64 sequence, as a fraction in [0, 1). The distributions of
/// <random> differ between standard libraries, and a counter lets frames be made in any order.
double random_fraction(std::uint64_t index) {
  std::uint64_t z = (index + 1) * 0x9e3779b97f4a7c15;
  z = (z ^ z >> 30U) * 0xbf58476d1ce4e5b9;
  z = (z ^ z >> 27U) * 0x94d049bb133111eb;
  return static_cast<double>((z ^ z >> 31U) >> 11U) * 0x1p-53;
}

Vec3d lattice_site(std::size_t index, std::size_t per_side) {
  const auto fraction = [&](std::size_t k) {
    return static_cast<double>(k % per_side) / static_cast<double>(per_side);
  };
  return {fraction(index), fraction(index / per_side), fraction(index / per_side / per_side)};
}

Digest digest_of(const Counts& counts) {
  return {std::reduce(counts.begin(), counts.end()), hash_of(counts)};
}

Cell cube(double side) {
  return Cell::orthorhombic(side, side, side);
}

}  // namespace

std::vector<GroupPair> Deck::group_pairs() const {
  std::vector<GroupPair> pairs;
  for (std::int32_t a = 0; a < groups; ++a) {
    for (std::int32_t b = like_pairs ? a : a + 1; b < groups; ++b) pairs.push_back({a, b});
  }
  return pairs;
}

double Deck::atom_pairs() const {
  const auto n = static_cast<double>(atoms);
  return n * (like_pairs ? n - 1 : n - n / groups) / 2;
}

void Deck::fill(std::size_t frame, std::span<Vec3f> positions) const {
  const auto per_side =
      static_cast<std::size_t>(std::lround(std::cbrt(static_cast<double>(atoms))));
  for (std::size_t i = 0; i < atoms; ++i) {
    const std::uint64_t draw = 3 * (frame * atoms + i);
    Vec3d f{random_fraction(draw), random_fraction(draw + 1), random_fraction(draw + 2)};
    if (filling == Filling::lower_half) f.z /= 2;
    if (filling == Filling::lattice) f = lattice_site(i, per_side);
    const Matrix3& v = cell.vectors;
    positions[i] = vec_cast<float>(multiply_add(f.z, v.c, multiply_add(f.y, v.b, f.x * v.a)));
  }
}

std::span<const Deck> all_decks() {
  using enum Deck::Filling;
  static const std::vector<Deck> decks{
      {"bootcamp", 6'720, cube(60.912), 30.456, 2000, 1000},
      {"short", 100'000, cube(100), 12, 240, 100},
      {"large", 100'000, cube(100), 50, 2000, 4},
      {"skewed", 100'000, {{{100, 0, 0}, {0, 100, 0}, {50, 50, 70.711}}}, 35.35, 2000, 4},
      {"million", 1'000'000, cube(215), 107.5, 2000, 1},
      {"two-million", 2'000'000, cube(271), 135.5, 2000, 1, uniform, 2, false},
      {"short-1e6", 1'000'000, cube(215.443), 12, 240, 10},
      {"short-1e7", 10'000'000, cube(464.159), 12, 240, 1},
      {"slab", 100'000, Cell::orthorhombic(100, 100, 200), 12, 240, 100, lower_half},
      {"crystal", 110'592, cube(96), 12, 240, 100, lattice},
      {"mixture", 100'000, cube(100), 12, 240, 100, uniform, 8},
  };
  return decks;
}

const Deck& find_deck(std::string_view name) {
  std::string names;
  for (const Deck& deck : all_decks()) {
    if (deck.name == name) return deck;
    names += fmt::format("{}{}", names.empty() ? "" : ", ", deck.name);
  }
  throw UsageError(fmt::format("there is no deck '{}'; the decks are {}", name, names));
}

LoadedDeck::LoadedDeck(const Deck& deck, std::size_t frames, const DevicePool& pool) {
  const double seconds = pool.expected_seconds(deck.atom_pairs(), deck.cell, deck.rmax);
  std::size_t per_batch = 1;
  while (!pool.is_full(per_batch * deck.atoms, static_cast<double>(per_batch) * seconds)) {
    ++per_batch;
  }
  const std::vector<std::size_t> group_sizes(deck.groups, deck.atoms / deck.groups);
  for (std::size_t first = 0; first < frames; first += per_batch) {
    BatchBuffer& buffer = buffers_.emplace_back(Bins::with_count(deck.rmax, deck.bins), deck.groups,
                                                deck.group_pairs(), pool.host_memory());
    const std::size_t size = std::min(per_batch, frames - first);
    buffer.reset(std::vector(size, deck.atoms));
    tbb::parallel_for(std::size_t{0}, size, [&](std::size_t f) {
      deck.fill(first + f, buffer.room(f));
      buffer.commit(f, deck.cell, group_sizes);
    });
    batches_.push_back(buffer.view());
  }
}

double LoadedDeck::measure(DevicePool& pool, const Digest& expected) const {
  for (std::size_t w = 0; w < pool.workers(); ++w) pool.reserve(w, batches_.front());
  std::vector<Counts> counts(pool.workers(), Counts(batches_.front().count_size()));
  std::atomic<std::size_t> next = 0;
  const double before = pool.count_seconds();
  tbb::parallel_for(std::size_t{0}, pool.workers(), [&](std::size_t w) {
    for (std::size_t b = next++; b < batches_.size(); b = next++)
      pool.count(w, batches_[b], counts[w]);
  });
  const double seconds = pool.count_seconds() - before;

  for (std::size_t w = 1; w < pool.workers(); ++w) add_counts(counts[0], counts[w]);
  if (const Digest got = digest_of(counts[0]); got != expected) {
    throw VerificationError(
        fmt::format("{} counted {} pairs with digest {:016x}, but serial {} with digest {:016x}",
                    pool.subject(), got.pairs, got.hash, expected.pairs, expected.hash));
  }
  return seconds;
}

Digest LoadedDeck::reference_digest() const {
  Counts total(batches_.front().count_size());
  for (const Batch& batch : batches_) add_counts(total, reference_counts(batch));
  return digest_of(total);
}

}  // namespace gofr
