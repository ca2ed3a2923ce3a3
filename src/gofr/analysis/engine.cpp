#include "gofr/analysis/engine.hpp"

#include <tbb/info.h>

#include <algorithm>

#include "gofr/analysis/all_images.hpp"
#include "gofr/core/error.hpp"
#include "gofr/harness/registry.hpp"

namespace gofr {
namespace {

// About what a GPU takes to start: a job that the CPU finishes sooner stays on the CPU.
constexpr double device_startup_seconds = 0.5;

int thread_count(const Execution& execution) {
  const int allowed = tbb::info::default_concurrency();
  return execution.threads > 0 ? std::min(execution.threads, allowed) : allowed;
}

std::vector<int> devices_for(const BackendEntry& entry, const Execution& execution,
                             std::size_t turn) {
  if (!execution.devices.empty() || !entry.offloads || turn == 0) return execution.devices;
  return {static_cast<int>(turn % entry.devices().size())};
}

std::unique_ptr<Harness> start_backend(const Execution& execution, double expected_pairs,
                                       std::size_t turn) {
  const auto start = [&](const BackendEntry& entry) {
    return std::make_unique<Harness>(entry, BackendOptions{execution.kernel},
                                     devices_for(entry, execution, turn));
  };
  if (!execution.backend.empty()) return start(find_backend(execution.backend));
  const BackendEntry& own = all_backends().back();
  const bool names_device = std::ranges::any_of(execution.devices, [](int d) { return d >= 0; });
  if (names_device) return start(own);

  std::unique_ptr<Harness> cpu = start(find_backend("simd"));
  const bool worth_a_device = expected_pairs / cpu->rough_rate() > device_startup_seconds;
  if (!own.offloads || !execution.devices.empty() || !worth_a_device) return cpu;
  try {
    return start(own);
  } catch (const NoDeviceError&) {
    return cpu;
  }
}

std::unique_ptr<Harness> start_all_images(const Execution& execution) {
  if (execution.verify_frames > 0) {
    throw UsageError("--all-images has only the one float64 loop, so there is nothing to --verify");
  }
  return std::make_unique<Harness>(all_images_entry(), BackendOptions{Kernel::naive});
}

/// Adds a batch's histogram, less the pairs that are left out.
void add_histogram(const Counted& batch, const RdfPlace& place, RdfSums& sums) {
  const std::size_t bins = sums.counts.size();
  const std::size_t row = place.histogram * bins;
  // A backend counts each pair of one group once, and a result counts it from both ends.
  const std::uint64_t ends = place.ref == place.sel ? 2 : 1;
  for (std::size_t k = 0; k < bins; ++k) sums.counts[k] += ends * batch.counts[row + k];
  for (std::size_t k = 0; k < sums.excluded.size(); ++k) {
    sums.counts[k] -= ends * batch.excluded[row + k];
    sums.excluded[k] += ends * batch.excluded[row + k];
  }
}

/// Adds a frame's weights, and takes its self pairs from wherever the histogram put them.
void add_frame(const Counted& batch, std::size_t f, const RdfPlace& place, const Analysis& analysis,
               RdfSums& sums) {
  const bool like = place.ref == place.sel;
  const std::uint64_t ref = batch.atoms(f, place.ref);
  const std::uint64_t sel = batch.atoms(f, place.sel);
  std::uint64_t shared = like ? ref : 0;
  std::uint64_t excluded = 0;
  if (const Sites* sites = batch.frames[f].sites.get()) {
    const std::uint64_t self = sites->self_pairs[place.histogram];
    shared += self;
    if (analysis.exclude.any()) {
      excluded = (like ? 2 : 1) * sites->excluded.totals[place.histogram] - self;
    }
    (analysis.exclude.any() ? sums.excluded : sums.counts)[0] -= self;
  }
  if (analysis.normalisation == Normalisation::bootcamp) sums.counts[0] += shared;
  const bool product = analysis.all_images || analysis.normalisation != Normalisation::pairs;
  const std::uint64_t pairs = ref * sel - (product ? 0 : shared + excluded);
  const double volume = batch.frames[f].volume;
  sums.add_pair_density(static_cast<double>(pairs) / volume);
  sums.ref_atoms += ref;
  sums.sel_atoms += sel;
  sums.shared_atoms += shared;
  sums.ref_density += static_cast<double>(ref) / volume;
  sums.sel_density += static_cast<double>(sel) / volume;
  ++sums.frames;
}

}  // namespace

Engine::Engine(Layout layout, std::vector<RdfPlace> rdfs, const Execution& execution,
               double expected_pairs, std::size_t turn)
    : rdfs_(std::move(rdfs)),
      arena_(thread_count(execution)),
      harness_(arena_.execute([&] {
        if (layout.all_images) return start_all_images(execution);
        return start_backend(execution, expected_pairs, turn);
      })),
      pipeline_(*harness_, std::move(layout), execution.verify_frames) {}

void Engine::run(const Frames& frames, const FrameRange& numbers, const Pipeline::BlockOf& block_of,
                 const Callbacks& callbacks, Result& result) {
  const bool first_part = frames.part.index == 0;
  const auto add = [&](const Counted& batch) {
    const std::scoped_lock lock(result_mutex_);
    Block& block = result.blocks[block_of(batch.first)];
    fold(batch, first_part, result.analysis, block);
    note_effort(result);
    if (!first_part) return;
    for (const Counted::Frame& frame : batch.frames) result.sources.back().note_hash(frame.hash);
    block.note(
        {result.sources.size() - 1, {numbers[batch.first], numbers.step, batch.frames.size()}});
  };
  const std::size_t done =
      arena_.execute([&] { return pipeline_.run(frames, block_of, add, callbacks); });
  const std::scoped_lock lock(result_mutex_);
  result.complete = result.complete && done == frames.range.count;
  note_effort(result);
}

void Engine::fold(const Counted& batch, bool first_part, const Analysis& analysis,
                  Block& block) const {
  for (std::size_t i = 0; i < rdfs_.size(); ++i) {
    add_histogram(batch, rdfs_[i], block.sums[i]);
    for (std::size_t f = 0; first_part && f < batch.frames.size(); ++f) {
      add_frame(batch, f, rdfs_[i], analysis, block.sums[i]);
    }
  }
}

Result Engine::copy_of(const Result& result) const {
  const std::scoped_lock lock(result_mutex_);
  return result;
}

void Engine::describe(Result& result) const {
  const std::scoped_lock lock(result_mutex_);
  note_effort(result);
}

void Engine::note_effort(Result& result) const {
  result.backend = harness_->backend();
  result.kernel = harness_->kernel();
  result.device = harness_->device();
  result.verified_frames = pipeline_.verified_frames();
  result.seconds.startup = harness_->startup_seconds() + pipeline_.startup_seconds();
  result.seconds.read = pipeline_.read_seconds();
  result.seconds.count = harness_->count_seconds();
}

}  // namespace gofr
