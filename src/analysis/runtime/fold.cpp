#include "gofr/analysis/runtime/fold.hpp"

namespace gofr {
namespace {

void add_weights(std::uint64_t ref, std::uint64_t sel, std::uint64_t pairs, double volume,
                 RdfSums& sums) {
  sums.add_pair_density(static_cast<double>(pairs) / volume);
  sums.ref_atoms += ref;
  sums.sel_atoms += sel;
  sums.ref_density += static_cast<double>(ref) / volume;
  sums.sel_density += static_cast<double>(sel) / volume;
  ++sums.frames;
}

/// All its sites are one centre. Without any, the neighbours have no distance, and are not counted.
void add_surface(const Counted& batch, std::size_t f, const RdfPlace& place,
                 const Geometry& geometry, RdfSums& sums) {
  const std::uint64_t centres = batch.atoms(f, place.ref) > 0 ? 1 : 0;
  const std::uint64_t sel = centres * batch.atoms(f, place.sel);
  add_weights(centres, sel, sel, geometry.measure(batch.frames[f].shape.cell), sums);
}

void add_searched(const Searched& found, RdfSums& sums) {
  if (!found.distances.empty())
    add_counts(sums.counts, std::span(found.distances).first(sums.counts.size()));
  sums.tallies["probes"] += found.probes;
  sums.tallies["centres_by_neighbours"] += found.centres_by_neighbours;
  sums.tallies["neighbours_by_centres"] += found.neighbours_by_centres;
}

/// Adds a frame's weights, and takes its self pairs from wherever the histogram put them.
void add_frame(const Counted& batch, std::size_t f, const RdfPlace& place, const Spec& spec,
               const Geometry& geometry, RdfSums& sums) {
  const bool like = place.ref == place.sel;
  const std::uint64_t ref = batch.atoms(f, place.ref);
  const std::uint64_t sel = batch.atoms(f, place.sel);
  std::uint64_t shared = like ? ref : 0;
  std::uint64_t excluded = 0;
  if (const Sites* sites = batch.frames[f].sites.get()) {
    const std::uint64_t self = sites->self_pairs[place.histogram];
    shared += self;
    if (spec.exclude.any()) {
      excluded = (like ? 2 : 1) * sites->excluded.totals[place.histogram] - self;
    }
    (spec.exclude.any() ? sums.excluded : sums.counts)[0] -= self;
  }
  if (spec.keeps_self_pairs()) sums.counts[0] += shared;
  const std::uint64_t pairs = ref * sel - (spec.divides_by_product() ? 0 : shared + excluded);
  add_weights(ref, sel, pairs, geometry.measure(batch.frames[f].shape.cell), sums);
  sums.shared_atoms += shared;
  sums.excluded_pairs += excluded;
}

}  // namespace

void fold_pairs(const Counted& batch, std::span<const RdfPlace> rdfs, Block& block) {
  if (batch.counts.empty()) return;
  for (std::size_t i = 0; i < rdfs.size(); ++i) {
    RdfSums& sums = block.sums[i];
    const std::size_t bins = sums.counts.size();
    const std::size_t row = rdfs[i].histogram * bins;
    // A backend counts each pair of one group once, and a result counts it from both ends.
    const std::uint64_t ends = rdfs[i].ref == rdfs[i].sel ? 2 : 1;
    for (std::size_t k = 0; k < bins; ++k) sums.counts[k] += ends * batch.counts[row + k];
    for (std::size_t k = 0; k < sums.excluded.size(); ++k) {
      sums.counts[k] -= ends * batch.excluded[row + k];
      sums.excluded[k] += ends * batch.excluded[row + k];
    }
  }
}

void fold_frames(const Counted& batch, std::span<const RdfPlace> rdfs, const Spec& spec,
                 Block& block) {
  const Geometry geometry(spec);
  for (std::size_t i = 0; i < rdfs.size(); ++i) {
    if (!batch.searched.empty()) add_searched(batch.searched[rdfs[i].histogram], block.sums[i]);
    for (std::size_t f = 0; f < batch.frames.size(); ++f) {
      if (spec.surface) {
        add_surface(batch, f, rdfs[i], geometry, block.sums[i]);
      } else {
        add_frame(batch, f, rdfs[i], spec, geometry, block.sums[i]);
      }
    }
  }
}

}  // namespace gofr
