#include "gofr/job/rdf_state.hpp"

#include "gofr/analysis/results/compatibility.hpp"
#include "gofr/core/lists.hpp"
#include "gofr/harness/registry.hpp"
#include "gofr/input/formats/formats.hpp"
#include "gofr/input/trajectory/array_trajectory.hpp"
#include "gofr/job/option_table.hpp"
#include "gofr/output/reader.hpp"

namespace gofr {
namespace {

void refuse_reading_options(Job& job) {
  const auto refuse = [](std::string_view name) {
    throw UsageError(option(name) + " says how to read files, and this RDF is fed from memory");
  };
  if (job.cell || job.cell_file) refuse("cell");
  for (const Option& each : job.options()) {
    if (each.name == "topology" || each.name == "index" || !each.get) continue;
    if (each.get() != described(each.name)->get()) refuse(each.name);
  }
}

Atoms take_atoms(Job& job) {
  if (job.topology && !job.columns) job.columns = read_topology(*job.topology);
  const bool given = job.columns.has_value();
  return {std::move(job.columns).value_or(Topology()),
          job.index ? read_index_file(*job.index) : IndexGroups(), given};
}

/// A lone frame of either set goes with every frame of the other.
std::size_t frames_of(const std::vector<FrameSet>& sets) {
  const std::size_t first = sets.front().frames;
  const std::size_t second = sets.back().frames;
  if (first == second || second == 1) return first;
  if (first == 1) return second;
  throw UsageError("the first set has {} frames, but the second has {}", first, second);
}

}  // namespace

RdfState::RdfState(Job job, const Warn& warn) {
  if (!job.files.empty()) {
    hold(compute(job));
    return;
  }
  const std::optional<double> frame_time =
      job.spec.lags ? std::exchange(job.frame_time, {}) : std::nullopt;
  refuse_reading_options(job);
  Input input{.atoms = take_atoms(job), .frame_time = frame_time};
  // The columns of a pickle may outlast their file.
  if (job.topology && exists(*job.topology)) input.source.topology = identify_whole(*job.topology);
  if (job.index) input.source.index = identify_whole(*job.index);
  restart_ = [spec = job.spec, execution = job.execution,
              input = std::move(input)](const Warn& to) {
    return std::make_unique<Accumulator>(spec, execution, input, to);
  };
  accumulator_ = restart_(warn);
  blank_ = accumulator_->state();
  may_wait_ = job.execution.verify_frames == 0;
}

RdfState::RdfState(const std::filesystem::path& path) {
  hold(read_result(path));
}

void RdfState::hold(Result result) {
  blank_ = {result.spec, result.length_unit, {Source()}, result.rdfs};
  merged_.push_back({"this RDF", std::move(result)});
}

void RdfState::add(std::vector<FrameSet> sets, std::vector<Cell> cells, const Runner& run) {
  if (!accumulator_) {
    throw UsageError(
        "an RDF that came from files takes no more frames; make a new one with the same options, "
        "and merge this one into it");
  }
  const std::size_t frames = frames_of(sets);
  if (cells.size() == 1) cells.resize(frames, Cell(cells.front()));
  if (cells.size() != frames)
    throw UsageError("{} frames need one cell, or one for each, and not {}", frames, cells.size());
  if (!run && frames == 1 && add_quickly(sets, cells.front())) return;
  if (run && waiting_.size() > 0) run([&](const JobCallbacks&) { count_waiting(); });
  count_waiting();
  ArrayTrajectory given(transformed(sets, &FrameSet::positions), std::move(cells),
                        all_backends().back().download);

  // The first frames show whether there is one set or two, and so whether they fit what was merged.
  const bool must_fit = !merged_.empty() && accumulator_->state().frames() == 0;
  // A lone frame that is refused changes nothing, so it needs no copy to go back to. A runner
  // may throw even after the frame is in.
  std::optional<Result> before;
  if (frames > 1 || must_fit || run) before = accumulator_->state();
  result_.reset();
  try {
    const auto count = [&](const Callbacks& to) { accumulator_->accumulate(given.frames(), to); };
    run ? run(count) : count({});
    if (must_fit) result_ = sum();
  } catch (const std::exception&) {
    if (before) accumulator_->restore(std::move(*before));
    throw;
  }
  if (may_wait_ && frames > 0) waiting_.expect(sets);
}

bool RdfState::add_quickly(std::span<const FrameSet> sets, const Cell& cell) {
  if (!accumulator_ || !waiting_.push(sets, cell, *accumulator_)) return false;
  result_.reset();
  return true;
}

// Only a device can fail here. The frames then go on waiting, so that none is lost.
void RdfState::count_waiting() const {
  if (waiting_.size() == 0) return;
  Result before = accumulator_->state();
  try {
    waiting_.count(*accumulator_);
  } catch (const std::exception&) {
    accumulator_->restore(std::move(before));
    throw;
  }
}

const Result& RdfState::state() const {
  count_waiting();
  return accumulator_->state();
}

void RdfState::merge(const RdfState& other) {
  if (&other == this) throw UsageError("an RDF cannot be merged into itself");
  if (const std::optional<Difference> found = options_difference(blank_, other.blank_)) {
    throw Error("the two RDFs are of different analyses: {} is {} here and {} in the other",
                found->subject, found->first, found->second);
  }
  if (other.frames() == 0) return;
  Result part = other.result();
  // This one's options say what is derived.
  const std::optional<std::size_t> windows = part.spec.windows;
  part.spec = blank_.spec;
  part.spec.windows = windows;
  merged_.push_back({fmt::format("merged RDF {}", merged_.size() + 1), std::move(part)});
  try {
    result_ = sum();
  } catch (const std::exception&) {
    merged_.pop_back();
    throw;
  }
}

void RdfState::restore(Result state) {
  // An earlier release's state that has no frames yet goes on by today's rules.
  if (!is_of_earlier_release(state)) state.sources.front().rules = current_rules;
  accumulator_->restore(std::move(state));
  result_.reset();
}

void RdfState::reset() {
  waiting_ = {};
  if (accumulator_) accumulator_ = restart_({});
  merged_.clear();
  result_.reset();
}

Result RdfState::sum() const {
  count_waiting();
  if (merged_.empty()) return accumulator_ ? accumulator_->result() : blank_;
  std::vector<NamedResult> parts = merged_;
  if (accumulator_ && accumulator_->state().frames() > 0) {
    parts.push_back({"this RDF", accumulator_->result()});
  }
  return gofr::merge(std::move(parts), blank_.spec.blocks);
}

const Result& RdfState::result() const {
  if (!result_) result_ = sum();
  return *result_;
}

std::size_t RdfState::frames() const {
  std::size_t count = accumulator_ ? accumulator_->state().frames() + waiting_.size() : 0;
  for (const NamedResult& part : merged_) count += part.result.frames();
  return count;
}

}  // namespace gofr
