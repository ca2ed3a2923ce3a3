#include "gofr/harness/work.hpp"

#include <random>

#include "gofr/core/pair_bin.hpp"

namespace gofr {
namespace {

constexpr double expected_hits = 4;
// The pairs of this many atoms take some milliseconds.
constexpr double most_samples = 2048;

GOFR_FMA_CLONES double share_among(std::span<const Vec3f> atoms, const Lattice& lattice,
                                   const Bins& bins) {
  double hits = 0;
  double pairs = 0;
  for (std::size_t i = 0; i < atoms.size(); ++i) {
    for (const Vec3f other : atoms.first(i)) {
      hits += pair_bin(atoms[i], other, lattice, bins) < bins.count ? 1 : 0;
      pairs += 1;
    }
  }
  return hits / std::max(pairs, 1.0);
}

}  // namespace

double pairs_in_range(const Batch& batch, std::size_t frame, double noticeable) {
  const double pairs = batch.pairs_in(frame);
  const double if_even = pairs * share_in_range(batch.frames[frame].cell, batch.bins.rmax);
  if (pairs < noticeable) return if_even;

  double atoms = 0;
  for (std::int32_t g = 0; g < batch.groups; ++g) atoms += batch.range(frame, g).size;
  const double wanted =
      std::min(16 + std::sqrt(2 * expected_hits * pairs / noticeable), most_samples);
  // NOLINTNEXTLINE(cert-msc*): the same frame should be cut alike each time.
  std::minstd_rand random;
  std::vector<Vec3f> sample;
  for (std::int32_t g = 0; g < batch.groups; ++g) {
    const std::span seen = batch.on_device ? batch.sample(frame, g) : batch.atoms(frame, g);
    const std::size_t count = std::min<std::size_t>(
        std::lround(wanted * batch.range(frame, g).size / atoms), seen.size());
    // One atom is drawn from each stretch, so that none is taken twice.
    for (std::size_t k = 0; k < count; ++k) {
      sample.push_back(seen[k * (seen.size() / count) + random() % (seen.size() / count)]);
    }
  }
  // An even frame is cut as its density says, and not as chance has it.
  const double found = pairs * share_among(sample, batch.frames[frame].lattice, batch.bins);
  return found > 2 * if_even ? found : if_even;
}

}  // namespace gofr
