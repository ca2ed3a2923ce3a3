#include "gofr/analysis/runtime/accumulator.hpp"

#include "gofr/analysis/measures/ideal_gas.hpp"
#include "gofr/analysis/results/compatibility.hpp"
#include "gofr/analysis/results/scatterers.hpp"
#include "gofr/threads/threads.hpp"

namespace gofr {
namespace {

// A result with more bins keeps no copy of its first frame's sums, so that it stays in its limits.
constexpr std::size_t most_opening_values = 1'000'000;

BoundSpec bound_spec_of(const Spec& asked, Input& input, const Warn& warn) {
  check_spec(asked);
  return {asked.with_implied().with_whole_bins(warn), std::move(input.atoms), input.frame_time,
          warn};
}

void survey_first_frame(BoundSpec& bound, const Frames& frames) {
  const Layout layout = bound.layout();
  BatchClocks unused;
  HostBatch batch(layout, std::pmr::get_default_resource(), unused);
  batch.begin(frames, 0);
  batch.fetch();
  batch.make();
  bound.survey_surface(batch.view());
}

/// Returns a warning if the first frame's sites need a plane, or if its cell ill suits the spec's.
Message flatness(const Spec& spec, const Counted& batch) {
  const CountedFrame& frame = batch.frames.front();
  if (!frame.is_whole) {
    return compose(
        "the cell's third vector leans, and the selected atoms fill its height, so {} counts them "
        "in the images that the file has; select one layer",
        option("plane"));
  }
  const std::optional<Plane> found = plane_of(frame.shape.cell, batch.scattered);
  if (spec.plane || !found || spec.has_slab() || frame.shape.cell.periodic == Periodicity{})
    return {};
  const Message plane =
      compose("for distances within it, use {}", option("plane", plane_name(*found)));
  if (!(batch.lags.empty() ? batch : batch.lags.front()).confined.empty())
    return note("the atoms lie in a thin layer; " + plane);
  return compose(
      "the atoms lie in a thin layer, so g will not tend to 1; {}, and for those in space {}",
      plane, option("slab", slab_name(static_cast<Slab>(*found))));
}

}  // namespace

Accumulator::Accumulator(const Spec& spec, const Execution& execution, Input input,
                         const Warn& warn)
    : execution_(resolved(execution)),
      bound_(bound_spec_of(spec, input, remarks_.recorder(warn))),
      ticks_(std::move(input.ticks)),
      planned_(input.source.frames.count),
      state_{bound_.spec(), std::move(input.length_unit), {std::move(input.source)}} {
  state_.sources.front().rules = current_rules;
  state_.sources.front().mixture = bound_.is_mixture();
  clear();
  if (state_.spec.weights) scatterers_of(state_, remarks_.recorder(warn));
}

void Accumulator::clear() {
  stop();
  state_ = {state_.spec, state_.length_unit, state_.sources, bound_.labels()};
  state_.species = bound_.species();
  Source& source = state_.sources.front();
  source.frame_hashes.clear();
  source.marks = {};
  source.opening.reset();
  source.open = false;
  blocking_ = Blocking(state_, planned_);
  state_.check_size(blocking_.blocks());
  if (planned_ > 0) state_.grow_to(blocking_.blocks());
  if (source.frames.first == 0 && !ticks_.empty() && !std::isnan(ticks_.front()) &&
      state_.rdfs_in_window() * state_.geometry().size() <= most_opening_values) {
    source.opening = state_.empty_block();
  }
  other_stats_ = {};
  history_ = {};
  if (state_.spec.lags) check_history_fits(bound_.layout(), bound_.most_centres());
}

void Accumulator::start(const Execution& execution, Workload workload, const Warn& warn) {
  start_pipeline(execution, workload, warn);
  note_stats();
}

void Accumulator::start_pipeline(const Execution& execution, Workload workload, const Warn& warn) {
  stop();
  Layout layout = bound_.layout();
  used_backend_ = layout.uses_kernels();
  workload = with_searches(workload, layout);
  arena_.initialize(allowed_threads(execution.threads));
  pool_ =
      arena_.execute([&] { return start_backend(execution, workload, remarks_.recorder(warn)); });
  if (!used_backend_ && !execution.backend.empty() && find_backend(execution.backend).offloads &&
      !pool_->neighbour_search(0)) {
    remarks_.recorder(warn)(
        fmt::format("this job is counted on the host, and not by {}", execution.backend));
  }
  pipeline_.emplace(*pool_, std::move(layout), execution.verify_frames, history_);
}

void Accumulator::stop() {
  pipeline_.reset();
  pool_.reset();
  arena_.terminate();
  other_stats_ = state_.stats;
}

bool Accumulator::accumulate(const Frames& frames, const Callbacks& callbacks) {
  if (frames.range.count == 0) return true;
  std::optional<std::string> rule = earlier_rule(state_);
  if (is_of_earlier_release(state_) && uneven_axes(state_.spec, {}, frames.shape(0).cell).any())
    rule = "divided by the whole cell in spite of an open axis";
  if (rule) {
    throw Error(
        fmt::format("an earlier release {}, so frames cannot be added; count it anew", *rule));
  }
  const Stopwatch stopwatch;
  use_sets_of(frames);
  if (bound_.needs_survey()) survey_first_frame(bound_, frames);
  bound_.check_frame(frames);
  if (!pipeline_) {
    const auto arrays = frames.trajectory.device_arrays();
    const std::size_t home = arrays.empty() ? 0 : std::max(arrays.front().device, 0);
    start_pipeline(execution_, {.turn = home}, callbacks.warning);
  }

  Source& source = state_.sources.front();
  const FrameRange numbers =
      planned_ > 0 ? frames.range : FrameRange{source.frames.count, 1, frames.range.count};
  const std::size_t first = (numbers.first - source.frames.first) / source.frames.step;
  if (!recall_origins(frames, first, callbacks)) return state_.complete = false;
  const Blocking blocking = blocking_.reaching(first + numbers.count - 1);
  const auto is_opening = [&, kept = source.opening.has_value()](std::size_t k) {
    return kept && numbers[k] == 0;
  };
  // No batch straddles two blocks, so the opening gets a batch of its own by passing for one.
  const auto batch_of = [&](std::size_t k) {
    return is_opening(k) ? SIZE_MAX : blocking.block_of(first + k);
  };
  // Nothing changes before there are counts, so that a frame that is refused leaves no trace.
  const auto add = [&](const Counted& batch) {
    const std::scoped_lock lock(state_mutex_);
    if (state_.blocks.empty()) state_.rdfs = bound_.labels();
    blocking_.widen(blocking, state_);
    const std::size_t block = blocking.block_of(first + batch.first);
    state_.grow_to(block + 1);
    const FrameRange own{numbers[batch.first], numbers.step, batch.frames.size()};
    fold(batch, own, state_.blocks[block]);
    if (is_opening(batch.first)) fold(batch, own, *source.opening);
    used_backend_ = batch.used_backend;
    note_stats();
    source.frames.count = std::max(source.frames.count, first + batch.first + own.count);
    if (batch.part.index == 0) note_frames(batch, own);
  };
  const std::size_t done =
      arena_.execute([&] { return pipeline_->run(frames, batch_of, add, callbacks); });

  const std::scoped_lock lock(state_mutex_);
  other_stats_.seconds.total += stopwatch.seconds();
  note_stats();
  state_.complete = state_.complete && done == frames.range.count;
  return done == frames.range.count;
}

// A rank, or a run that is resumed, reads the frames before its own again, but does not count them.
bool Accumulator::recall_origins(const Frames& frames, std::size_t first,
                                 const Callbacks& callbacks) {
  const std::vector<std::size_t>& lags = pipeline_->layout().lags;
  if (lags.empty()) return true;
  const std::size_t count = std::min(first, lags.back());
  if (history_.begin(first, count) == count || first >= planned_) return true;
  Frames earlier = frames;
  earlier.range = {frames.range.first - count * frames.range.step, frames.range.step, count};
  history_.begin(first - count, 0);
  return count == arena_.execute([&] {
    return pipeline_->run(earlier, [](std::size_t) { return std::size_t{0}; }, {},
                          {.cancelled = callbacks.cancelled});
  });
}

void Accumulator::fold(const Counted& batch, FrameRange numbers, Block& block) const {
  const Geometry geometry = state_.geometry();
  const Layout& layout = pipeline_->layout();
  const std::vector<RdfPlace>& places = bound_.grouping().rdfs;
  const std::span<const Counted> lags = batch.lags.empty() ? std::span(&batch, 1) : batch.lags;
  for (std::size_t i = 0; i < block.sums.size(); ++i) {
    Term term{state_.spec, geometry, lags[i % lags.size()], places[i / lags.size()]};
    if (!batch.lags.empty()) term.place.sel += layout.groups;
    for (std::size_t m = 0; m < layout.measures.size(); ++m) {
      if (layout.questions[m] && batch.answers[m].empty()) continue;
      if (layout.questions[m]) term.answer = batch.answers[m][term.place.histogram];
      layout.measures[m]->add(term, block.sums[i]);
    }
  }
  if (batch.part.index == 0) block.note({0, numbers});
}

void Accumulator::use_sets_of(const Frames& frames) {
  if (bound_.use_two_sets(frames.first_set.has_value())) stop();
  const bool counted = bound_.use_atoms(frames.shape(0).atoms);
  if (counted && state_.blocks.empty()) clear();
  if (state_.blocks.empty() || state_.rdfs == bound_.labels()) return;
  throw UsageError(
      counted ? "the atoms are followed, so every frame must have the same ones"
              : "an RDF takes either one set of atoms in every frame, or two in every frame");
}

void Accumulator::note_frames(const Counted& batch, FrameRange numbers) {
  Source& source = state_.sources.front();
  if (numbers.first == source.frames.first) flat_warning_ = flatness(state_.spec, batch);
  for (std::size_t f = 0; f < batch.frames.size(); ++f) {
    const auto& [atoms, cell] = batch.frames[f].shape;
    source.note_hash(batch.frames[f].hash);
    source.atoms = std::max(source.atoms, atoms);
    source.open =
        source.open || std::ranges::count(cell.periodic, true) < (state_.spec.plane ? 2 : 3);
    if (ticks_.empty() || std::isnan(ticks_[numbers[f]])) continue;
    const FrameMark mark{batch.frames[f].hash, ticks_[numbers[f]]};
    source.marks.add(mark.key());
    if (numbers[f] == 0) source.marks.first = mark;
    if (numbers[f] == source.frames.last()) source.marks.last = mark;
  }
}

void Accumulator::note_stats() {
  state_.stats = other_stats_;
  const char* search = pipeline_->layout().takes_histograms() ? "host" : "nearest";
  state_.stats += {.backend = std::string(used_backend_ ? pool_->backend() : search),
                   .kernel = pool_->kernel(),
                   .device = used_backend_ ? pool_->device() : host_name(),
                   .verified_frames = pipeline_->verified_frames(),
                   .seconds = {pool_->startup_seconds() + pipeline_->clocks().allocating.seconds(),
                               pipeline_->clocks().reading.seconds(), pool_->count_seconds()}};
}

Result Accumulator::result() const {
  const std::scoped_lock lock(state_mutex_);
  Result copy = state_;
  copy.remarks += remarks_;
  if (flat_warning_ != Message()) copy.remarks.add(flat_warning_);
  blocking_.conclude(copy);
  return copy;
}

void Accumulator::restore(Result state) {
  state_ = std::move(state);
  blocking_ = Blocking(state_, planned_);
  stop();
}

void Accumulator::use_blocks(std::size_t count) {
  state_.spec.blocks = count;
  clear();
}

void Accumulator::find_all_species(const Frames& frames) {
  bound_.find_all_species(frames);
  state_.spec.isotopes = bound_.spec().isotopes;
  clear();
  if (state_.spec.weights) scatterers_of(state_);
}

}  // namespace gofr
