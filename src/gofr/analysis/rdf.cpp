#include "gofr/analysis/rdf.hpp"

#include <bit>

#include "gofr/core/error.hpp"
#include "gofr/io/memory_trajectory.hpp"

namespace gofr {

Rdf::Rdf(const Bins& bins, Normalisation normalisation, Execution execution, bool all_images)
    : execution_(std::move(execution)),
      result_{.bins = bins,
              .analysis = {.all_images = all_images, .normalisation = normalisation},
              .rdfs = {RdfName{}}} {
  check_analysis(result_.analysis);
}

Rdf::Rdf(Result earlier, Execution execution)
    : execution_(std::move(execution)),
      block_frames_(earlier.blocks.empty() ? 1 : std::bit_ceil(earlier.blocks[0].sums[0].frames)),
      result_(std::move(earlier)),
      earlier_seconds_(result_.seconds),
      earlier_verified_(result_.verified_frames) {}

void Rdf::accumulate(std::span<const Vec3f> positions, const Cell& cell) {
  MemoryTrajectory one({{positions, cell}});
  accumulate({one, {0, 1, 1}});
}

void Rdf::accumulate(std::span<const Vec3f> ref, std::span<const Vec3f> sel, const Cell& cell) {
  std::vector<Vec3f> both(ref.begin(), ref.end());
  both.insert(both.end(), sel.begin(), sel.end());
  MemoryTrajectory one({{both, cell}});
  accumulate({.trajectory = one, .range = {0, 1, 1}, .first_sets = std::array{ref.size()}});
}

void Rdf::accumulate(ArrayTrajectory& arrays, const Callbacks& callbacks) {
  const std::vector<std::size_t> first_sets = arrays.first_sets();
  accumulate({.trajectory = arrays, .range = {0, 1, arrays.size()}, .first_sets = first_sets},
             callbacks);
}

void Rdf::accumulate(const Frames& frames, const Callbacks& callbacks) {
  if (frames.range.count == 0) return;
  const Stopwatch stopwatch;
  const Survey found = survey(frames);
  const bool two_sets = !frames.first_sets.empty();
  const std::size_t before = result_.frames();
  const bool changes_sets = two_sets != (result_.rdfs[0].ref != result_.rdfs[0].sel);
  if (before > 0 && changes_sets) {
    throw UsageError("an RDF takes either one set of atoms in every frame, or two in every frame");
  }
  if (!engine_ || changes_sets) start(two_sets);
  make_room(before + frames.range.count);
  engine_->run(
      frames, {before, 1, frames.range.count},
      [&](std::size_t k) { return (before + k) / block_frames_; }, callbacks, result_);
  Source& source = result_.sources.front();
  source.atoms = std::max(source.atoms, found.most_atoms);
  source.frames.count = before + frames.range.count;
  result_.verified_frames += earlier_verified_;
  result_.seconds.startup += earlier_seconds_.startup;
  result_.seconds.read += earlier_seconds_.read;
  result_.seconds.count += earlier_seconds_.count;
  result_.seconds.total += stopwatch.seconds();
}

void Rdf::start(bool two_sets) {
  const std::int32_t sel = two_sets ? 1 : 0;
  engine_ = std::make_unique<Engine>(
      Layout{result_.bins, sel + 1, {{0, sel}}, result_.analysis.all_images},
      std::vector<RdfPlace>{{0, sel, 0}}, execution_, std::numeric_limits<double>::infinity());
  result_.rdfs = {two_sets ? RdfName{"first set", "second set"} : RdfName{}};
}

void Rdf::make_room(std::size_t frames) {
  std::vector<Block>& blocks = result_.blocks;
  for (; ceil_div(frames, block_frames_) > 2 * default_blocks; block_frames_ *= 2) {
    for (std::size_t b = 0; b + 1 < blocks.size(); ++b) {
      blocks[b] += blocks[b + 1];
      blocks.erase(blocks.begin() + static_cast<std::ptrdiff_t>(b) + 1);
    }
  }
  result_.grow_to(ceil_div(frames, block_frames_));
}

}  // namespace gofr
