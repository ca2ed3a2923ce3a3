#include "gofr/analysis/engine.hpp"

#include <tbb/info.h>

#include <algorithm>
#include <bit>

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

std::unique_ptr<Harness> start_backend(const Execution& execution, double expected_pairs) {
  const auto start = [&](const BackendEntry& entry) {
    return std::make_unique<Harness>(entry, BackendOptions{execution.kernel}, execution.devices);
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
void add_histogram(const Load& load, const RdfPlace& place, RdfSums& sums) {
  const std::size_t bins = sums.counts.size();
  const std::size_t row = place.histogram * bins;
  // A backend counts each pair of one group once, and a result counts it from both ends.
  const std::uint64_t ends = place.ref == place.sel ? 2 : 1;
  for (std::size_t k = 0; k < bins; ++k) sums.counts[k] += ends * load.counts()[row + k];
  for (std::size_t k = 0; k < sums.excluded.size(); ++k) {
    sums.counts[k] -= ends * load.excluded()[row + k];
    sums.excluded[k] += ends * load.excluded()[row + k];
  }
}

/// Adds a frame's weights, and takes its self pairs from wherever the histogram put them.
void add_frame(const Batch& batch, std::size_t f, const Sites* sites, const RdfPlace& place,
               const Analysis& analysis, RdfSums& sums) {
  const bool like = place.ref == place.sel;
  const std::uint64_t ref = batch.range(f, place.ref).size;
  const std::uint64_t sel = batch.range(f, place.sel).size;
  std::uint64_t shared = like ? ref : 0;
  std::uint64_t excluded = 0;
  if (sites != nullptr) {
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
  const double volume = batch.frames[f].cell.volume();
  sums.add_pair_density(static_cast<double>(pairs) / volume);
  sums.ref_atoms += ref;
  sums.sel_atoms += sel;
  sums.shared_atoms += shared;
  sums.ref_density += static_cast<double>(ref) / volume;
  sums.sel_density += static_cast<double>(sel) / volume;
  ++sums.frames;
}

/// Of the cell and of some atoms of each group. Stored results hold it, so it must not change.
std::uint64_t hash_frame(const Batch& batch, std::size_t f) {
  constexpr std::size_t sampled_atoms = 16;
  std::uint64_t hash = 0;
  const auto add = [&](Vec3f v) {
    for (const float value : {v.x, v.y, v.z}) {
      hash = (hash ^ std::bit_cast<std::uint32_t>(value)) * 0x9e3779b97f4a7c15;
      hash ^= hash >> 32U;
    }
  };
  const Matrix3& cell = batch.frames[f].cell.vectors;
  for (const Vec3d& side : {cell.a, cell.b, cell.c}) add(vec_cast<float>(side));
  for (std::int32_t group = 0; group < batch.groups; ++group) {
    const std::span<const Vec3f> atoms = batch.atoms(f, group);
    const std::size_t stride = ceil_div(atoms.size(), sampled_atoms);
    for (std::size_t i = 0; i < atoms.size(); i += stride) add(atoms[i]);
  }
  return hash;
}

}  // namespace

Engine::Engine(Layout layout, std::vector<RdfPlace> rdfs, const Execution& execution,
               double expected_pairs)
    : rdfs_(std::move(rdfs)),
      arena_(thread_count(execution)),
      harness_(arena_.execute([&] {
        if (layout.all_images) return start_all_images(execution);
        return start_backend(execution, expected_pairs);
      })),
      pipeline_(*harness_, std::move(layout), execution.verify_frames) {}

void Engine::run(const Frames& frames, const FrameRange& numbers, const Pipeline::BlockOf& block_of,
                 const Callbacks& callbacks, Result& result) {
  result.backend = harness_->backend();
  result.kernel = harness_->kernel();
  result.device = harness_->device();
  const auto fold = [&](const Load& load) {
    Block& block = result.blocks[block_of(load.first())];
    const Batch batch = load.batch();
    for (std::size_t i = 0; i < rdfs_.size(); ++i) {
      add_histogram(load, rdfs_[i], block.sums[i]);
      for (std::size_t f = 0; f < load.size(); ++f) {
        add_frame(batch, f, load.sites(f), rdfs_[i], result.analysis, block.sums[i]);
      }
    }
    for (std::size_t f = 0; f < load.size(); ++f) {
      result.sources.back().note_hash(hash_frame(batch, f));
    }
    block.note({result.sources.size() - 1, {numbers[load.first()], numbers.step, load.size()}});
  };
  const std::size_t done =
      arena_.execute([&] { return pipeline_.run(frames, block_of, fold, callbacks); });
  result.complete = result.complete && done == frames.range.count;
  result.verified_frames = pipeline_.verified_frames();
  result.seconds.startup = harness_->startup_seconds() + pipeline_.startup_seconds();
  result.seconds.read = pipeline_.read_seconds();
  result.seconds.count = harness_->count_seconds();
}

}  // namespace gofr
