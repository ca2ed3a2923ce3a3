// Starts a backend, runs frames through it, and adds their counts to a result's blocks.
#pragma once

#include <tbb/task_arena.h>

#include "gofr/analysis/pipeline.hpp"
#include "gofr/analysis/plan.hpp"

namespace gofr {

/// Where and how pairs are counted. None of it can change the counts.
struct Execution {
  /// Empty for the build's own backend if it finds a device and the job is worth it, else `simd`.
  /// A backend that is named never falls back.
  std::string backend;
  Kernel kernel = Kernel::tuned;
  /// 0 for all the cores that the process may use.
  int threads = 0;
  /// Device numbers, or `host_device`. Empty for the backend's first.
  std::vector<int> devices;
  /// How many of the first frames to recount with `serial`; `all_frames` for all.
  std::size_t verify_frames = 0;
};

class Engine {
 public:
  /// `expected_pairs` is a guess of the pairs in range over all frames, for choosing a backend.
  /// With no device named, it takes number `turn`, going round those that there are.
  /// Throws UsageError for an unknown backend, and NoDeviceError if a named one has no device.
  Engine(Layout layout, std::vector<RdfPlace> rdfs, const Execution& execution,
         double expected_pairs, std::size_t turn = 0);

  /// Adds the frames to the blocks of `result`, which must exist, and notes there what ran and for
  /// how long. They are noted as the frames `numbers` of its last source. If it throws, some of
  /// the frames before the fault are in.
  void run(const Frames& frames, const FrameRange& numbers, const Pipeline::BlockOf& block_of,
           const Callbacks& callbacks, Result& result);

  /// Notes in `result` what runs, and for how long it has.
  void describe(Result& result) const;

  /// A copy of a result that `run` may be adding to meanwhile, with whole batches only.
  [[nodiscard]] Result copy_of(const Result& result) const;

 private:
  void fold(const Counted& batch, bool first_part, const Analysis& analysis, Block& block) const;
  void note_effort(Result& result) const;

  mutable std::mutex result_mutex_;
  std::vector<RdfPlace> rdfs_;
  tbb::task_arena arena_;
  std::unique_ptr<Harness> harness_;
  Pipeline pipeline_;
};

}  // namespace gofr
