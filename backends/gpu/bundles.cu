#include <algorithm>
#include <utility>

#include "bundles.hpp"
#include "gofr/tiling/plan.hpp"

namespace gofr::backends::gpu {
namespace {

constexpr int bundle_threads = 256;
constexpr int most_labels = 1 << (31 - source_bits);

// With more neighbours of each species, tiles are small beside their halos anyway.
constexpr double most_neighbours = 1000;

/// Tells whether the batch asks for every pair of its groups, and whether those lie side by side.
bool is_partials(const Batch& batch) {
  std::vector<bool> wanted(static_cast<std::size_t>(batch.groups) * batch.groups);
  for (const auto [a, b] : batch.pairs) wanted[smaller(a, b) * batch.groups + larger(a, b)] = true;
  for (std::size_t k = 1; k < batch.ranges.size(); ++k) {
    const AtomRange before = batch.ranges[k - 1];
    if (k % batch.groups != 0 && batch.ranges[k].first != before.first + before.size) return false;
  }
  return std::count(wanted.begin(), wanted.end(), true) == batch.groups * (batch.groups + 1) / 2;
}

/// Returns how many species a bundle should have. It is 1 if bundling does not pay.
int labels_for(const Batch& batch, std::size_t shared_bytes) {
  // A tile keeps the starts of its rows in 16 bits.
  const auto room = std::min<std::size_t>(shared_bytes / sizeof(int), UINT16_MAX);
  const auto rows = static_cast<double>(room) / (batch.bins.count + 3);
  const int most = std::min(static_cast<int>(std::sqrt(rows)), most_labels);
  // Cards differ in their memory, and the parts of a batch may be counted on different ones.
  if (most < 2 || batch.part.count > 1 ||
      std::cmp_less(2 * batch.pairs.size(), std::int64_t{batch.groups} * batch.groups) ||
      batch.positions.size() >> source_bits != 0 || !is_partials(batch) ||
      tiling::typical_neighbours(batch) > most_neighbours) {
    return 1;
  }
  return ceil_div(batch.groups, ceil_div(batch.groups, most));
}

__global__ void label_atoms(tiling::SortedAtom* sorted, int atoms, const AtomRange* species,
                            int ranges, int first, int groups, int labels) {
  const auto i = static_cast<int>(blockIdx.x * bundle_threads + threadIdx.x);
  if (i >= atoms) return;
  const int source = sorted[i].source;
  const int range =
      tiling::last_where(ranges, [&](int k) { return species[k].first <= first + source; });
  sorted[i].source = source | (range % groups % labels) << source_bits;
}

/// A block takes one of the batch's histograms.
__global__ void add_rows(const Count* wide, WideShape shape, const GroupPair* pairs, int bins,
                         Count* counts) {
  const int a = smaller(pairs[blockIdx.x].a, pairs[blockIdx.x].b);
  const int b = larger(pairs[blockIdx.x].a, pairs[blockIdx.x].b);
  const int first = a / shape.labels;
  const int second = b / shape.labels;
  wide += static_cast<std::size_t>(second * (second + 1) / 2 + first) * shape.bins();
  const Count* row = wide + shape.start(a % shape.labels, b % shape.labels);
  const Count* mirror = wide + shape.start(b % shape.labels, a % shape.labels);
  for (int bin = static_cast<int>(threadIdx.x); bin < bins; bin += bundle_threads) {
    counts[std::size_t{blockIdx.x} * bins + bin] +=
        row[bin] + (first == second && a != b ? mirror[bin] : 0);
  }
}

}  // namespace

Batch Bundles::make(const Batch& batch, std::size_t shared_bytes) {
  shape_ = {labels_for(batch, shared_bytes), batch.bins.count + 2};
  if (!active()) return batch;
  const int labels = shape_.labels;
  const int bundles = ceil_div(batch.groups, labels);
  pairs_.clear();
  for (int b = 0; b < bundles; ++b) {
    for (int a = 0; a <= b; ++a) pairs_.push_back({a, b});
  }
  ranges_.assign(batch.frames.size() * bundles, {});
  samples_.assign(ranges_.size(), {});
  for (std::size_t f = 0; f < batch.frames.size(); ++f) {
    for (int g = 0; g < batch.groups; ++g) {
      const std::size_t k = f * bundles + g / labels;
      if (g % labels == 0) ranges_[k].first = batch.range(f, g).first;
      ranges_[k].size += batch.range(f, g).size;
      if (batch.sample(f, g).size() > samples_[k].size()) samples_[k] = batch.sample(f, g);
    }
  }
  Batch bundled = batch;
  bundled.groups = bundles;
  bundled.pairs = pairs_;
  bundled.ranges = ranges_;
  bundled.samples = samples_;
  return bundled;
}

Count* Bundles::upload(const Batch& batch, const Stream& stream) {
  species_.upload(batch.ranges, stream);
  partials_.upload(batch.pairs, stream);
  return wide_.zeroed(pairs_.size() * shape_.bins(), stream);
}

void Bundles::label(const Batch& batch, tiling::SortedAtom* sorted, std::int32_t first,
                    const Stream& stream) const {
  int atoms = 0;
  for (const AtomRange& range : ranges_) atoms += range.size;
  launch(label_atoms, ceil_div(atoms, bundle_threads), bundle_threads, 0, stream, sorted, atoms,
         species_.data(), static_cast<int>(batch.ranges.size()), first, batch.groups,
         shape_.labels);
}

void Bundles::unbundle(const Batch& batch, Count* counts, const Stream& stream) const {
  launch(add_rows, static_cast<int>(batch.pairs.size()), bundle_threads, 0, stream, wide_.data(),
         shape_, partials_.data(), batch.bins.count, counts);
}

}  // namespace gofr::backends::gpu
