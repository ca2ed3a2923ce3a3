#include "gofr/analysis/runtime/accumulator.hpp"

#include <tbb/info.h>

#include <bit>

#include "gofr/analysis/results/compatibility.hpp"
#include "gofr/analysis/results/scatterers.hpp"
#include "gofr/analysis/runtime/all_images.hpp"
#include "gofr/analysis/runtime/fold.hpp"

namespace gofr {
namespace {

// Where the number of blocks is given but that of frames is not, up to this many are kept for each,
// so that joining them makes about equal ones.
constexpr std::size_t pieces_of_a_block = 8;
// A result with more bins keeps no copy of its first frame's sums, so that it stays in its limits.
constexpr std::size_t most_opening_values = 1'000'000;

Labelling labelling_of(const Spec& asked, Atoms atoms, const Warn& warn) {
  asked.check();
  return {asked.with_implied().with_whole_bins(warn), std::move(atoms), warn};
}

std::unique_ptr<DevicePool> start_pool(const Spec& spec, const Execution& execution,
                                       Workload workload, const Warn& warn) {
  // No backend counts for a surface, but the batches need their workers and their memory.
  if (spec.surface) return start_backend({.backend = "simd"}, workload, warn);
  if (!spec.all_images) return start_backend(execution, workload, warn);
  if (execution.verify_frames > 0) {
    throw UsageError(compose("{} has only the one float64 loop, so there is nothing to {}",
                             option("all_images"), option("verify")));
  }
  return std::make_unique<DevicePool>(all_images_entry(), BackendOptions{Kernel::naive});
}

}  // namespace

Accumulator::Accumulator(const Spec& spec, const Execution& execution, Input input,
                         const Warn& warn)
    : execution_(resolved(execution)),
      labelling_(labelling_of(spec, std::move(input.atoms), remarks_.recorder(warn))),
      ticks_(std::move(input.ticks)),
      state_{labelling_.spec(), std::move(input.length_unit), {std::move(input.source)}} {
  state_.sources.front().rules = current_rules;
  state_.sources.front().mixture = labelling_.is_mixture();
  clear();
  if (state_.spec.weights) scatterers_of(state_, remarks_.recorder(warn));
}

void Accumulator::clear() {
  stop();
  state_ = {state_.spec, state_.length_unit, state_.sources, labelling_.labels()};
  state_.species = labelling_.species();
  Source& source = state_.sources.front();
  source.frame_hashes.clear();
  source.marks = {};
  source.opening.reset();
  source.open = false;
  state_.check_size(most_blocks());
  if (knows_frames()) state_.grow_to(most_blocks());
  if (source.frames.first == 0 && !ticks_.empty() && !std::isnan(ticks_.front()) &&
      state_.rdfs_in_window() * state_.geometry().size() <= most_opening_values) {
    source.opening = Block{{}, std::vector(state_.rdfs_in_window(), state_.zero())};
  }
  other_effort_ = {};
}

// Windows must come out equal too, so they are cut from many pieces.
std::optional<std::size_t> Accumulator::blocks_in_window() const {
  const Spec& spec = labelling_.spec();
  return spec.windows ? spec.blocks.value_or(default_blocks) : spec.blocks;
}

std::size_t Accumulator::most_blocks() const {
  const std::optional<std::size_t> wanted = blocks_in_window();
  const std::size_t windows = state_.windows();
  if (knows_frames()) {
    const std::size_t frames = state_.sources.front().frames.count;
    return windows * std::min(wanted.value_or(default_blocks), frames / windows);
  }
  return wanted ? windows * pieces_of_a_block * std::min(*wanted, max_block_values)
                : 2 * default_blocks;
}

void Accumulator::start(const Execution& execution, Workload workload, const Warn& warn) {
  stop();
  const int allowed = tbb::info::default_concurrency();
  arena_.initialize(execution.threads > 0 ? std::min(execution.threads, allowed) : allowed);
  pool_ = arena_.execute(
      [&] { return start_pool(state_.spec, execution, workload, remarks_.recorder(warn)); });
  pipeline_.emplace(*pool_, labelling_.layout(), execution.verify_frames);
  if (knows_frames()) note_effort();
}

void Accumulator::stop() {
  pipeline_.reset();
  pool_.reset();
  arena_.terminate();
  other_effort_ = state_.effort;
}

bool Accumulator::accumulate(const Frames& frames, const Callbacks& callbacks) {
  if (frames.range.count == 0) return true;
  if (has_shrunken_surface(state_)) {
    throw Error(
        "an earlier release counted this surface from centres of mass, so frames of its atoms "
        "cannot be added; count it anew");
  }
  const Stopwatch stopwatch;
  use_sets_of(frames);
  labelling_.check_frame(frames);
  if (!pipeline_) {
    const auto arrays = frames.trajectory.device_arrays();
    const std::size_t home = arrays.empty() ? 0 : arrays.front().device;
    start(execution_, {.turn = home}, callbacks.warning);
  }

  Source& source = state_.sources.front();
  const FrameRange numbers =
      knows_frames() ? frames.range : FrameRange{source.frames.count, 1, frames.range.count};
  std::size_t block_frames = block_frames_;
  while (!knows_frames() && numbers.last() / block_frames >= most_blocks()) block_frames *= 2;
  const auto block_of = [&, chosen = source.frames, blocks = most_blocks()](std::size_t k) {
    if (!knows_frames()) return numbers[k] / block_frames;
    return (numbers[k] - chosen.first) / chosen.step * blocks / chosen.count;
  };
  const auto is_opening = [&, kept = source.opening.has_value()](std::size_t k) {
    return kept && numbers[k] == 0;
  };
  // No batch straddles two blocks, so the opening gets a batch of its own by passing for one.
  const auto batch_of = [&](std::size_t k) { return is_opening(k) ? SIZE_MAX : block_of(k); };
  const auto fold = [&](const Counted& batch, Block& block) {
    fold_pairs(batch, labelling_.grouping().rdfs, block);
    if (frames.part.index > 0) return;
    fold_frames(batch, labelling_.grouping().rdfs, state_.spec, block);
    block.note({0, {numbers[batch.first], numbers.step, batch.frames.size()}});
  };
  const auto add = [&](const Counted& batch) {
    const std::scoped_lock lock(state_mutex_);
    make_room(block_of(batch.first), block_frames);
    fold(batch, state_.blocks[block_of(batch.first)]);
    if (is_opening(batch.first)) fold(batch, *source.opening);
    note_effort();
    if (frames.part.index > 0) return;
    if (numbers[batch.first] == source.frames.first) note_flatness(batch);
    note_marks(batch, numbers);
    for (const Counted::Frame& frame : batch.frames) {
      source.note_hash(frame.hash);
      source.atoms = std::max(source.atoms, frame.shape.atoms);
      source.open = source.open || std::ranges::count(frame.shape.cell.periodic, true) <
                                       (state_.spec.plane ? 2 : 3);
    }
    if (!knows_frames()) source.frames.count += batch.frames.size();
  };
  const std::size_t done =
      arena_.execute([&] { return pipeline_->run(frames, batch_of, add, callbacks); });

  const std::scoped_lock lock(state_mutex_);
  other_effort_.seconds.total += stopwatch.seconds();
  note_effort();
  state_.complete = state_.complete && done == frames.range.count;
  return done == frames.range.count;
}

void Accumulator::use_sets_of(const Frames& frames) {
  if (labelling_.use_two_sets(frames.first_set.has_value())) stop();
  const bool counted = labelling_.use_atoms(frames.shape(0).atoms);
  if (counted && state_.blocks.empty()) clear();
  if (state_.blocks.empty() || state_.rdfs == labelling_.labels()) return;
  throw UsageError(
      counted ? "each atom has an RDF, so every frame must have the same atoms"
              : "an RDF takes either one set of atoms in every frame, or two in every frame");
}

// It waits for counts, so that a frame that is refused changes nothing.
void Accumulator::make_room(std::size_t block, std::size_t block_frames) {
  std::vector<Block>& blocks = state_.blocks;
  if (blocks.empty()) state_.rdfs = labelling_.labels();
  for (; block_frames_ < block_frames; block_frames_ *= 2) {
    state_.grow_to(blocks.size() + blocks.size() % 2);
    join_neighbours(blocks, blocks.size() / 2);
  }
  state_.grow_to(block + 1);
}

void Accumulator::note_flatness(const Counted& batch) {
  const Cell& cell = batch.frames.front().shape.cell;
  if (state_.spec.plane) {
    if (batch.frames.front().is_whole) return;
    flat_warning_ = compose(
        "the cell's third vector leans, and the selected atoms fill its height, so {} counts them "
        "in the images that the file has; select one layer",
        option("plane"));
  } else if (const std::optional<Plane> found = plane_of(cell, batch.scattered)) {
    flat_warning_ = compose(
        "the atoms lie in a thin layer, so g will not tend to 1; for distances within it, use {}",
        option("plane", plane_name(*found)));
  }
}

void Accumulator::note_marks(const Counted& batch, FrameRange numbers) {
  Source& source = state_.sources.front();
  for (std::size_t f = 0; f < batch.frames.size() && !ticks_.empty(); ++f) {
    const std::size_t number = numbers[batch.first + f];
    const FrameMark mark{batch.frames[f].hash, ticks_[number]};
    if (std::isnan(mark.tick)) continue;
    source.marks.add(mark.key());
    if (number == 0) source.marks.first = mark;
    if (number == source.frames.last()) source.marks.last = mark;
  }
}

void Accumulator::note_effort() {
  state_.effort = other_effort_;
  state_.effort += {.backend = std::string(state_.spec.surface ? "nearest" : pool_->backend()),
                    .kernel = pool_->kernel(),
                    .device = pool_->device(),
                    .verified_frames = pipeline_->verified_frames(),
                    .seconds = {pool_->startup_seconds() + pipeline_->startup_seconds(),
                                pipeline_->read_seconds(), pool_->count_seconds()}};
}

Result Accumulator::result() const {
  const std::scoped_lock lock(state_mutex_);
  Result copy = state_;
  copy.remarks += remarks_;
  if (flat_warning_ != Message()) copy.remarks.add(flat_warning_);
  if (const auto wanted = blocks_in_window())
    join_neighbours(copy.blocks, copy.windows() * std::min(*wanted, copy.blocks.size()));
  return copy;
}

void Accumulator::restore(Result state) {
  state_ = std::move(state);
  block_frames_ = state_.blocks.empty() ? 1 : std::bit_ceil(state_.blocks.front().frames());
  stop();
}

void Accumulator::find_all_species(const Frames& frames) {
  labelling_.find_all_species(frames);
  state_.spec.isotopes = labelling_.spec().isotopes;
  clear();
  if (state_.spec.weights) scatterers_of(state_);
}

}  // namespace gofr
