// The one thing that takes frames and holds a result. Every front end feeds one.
#pragma once

#include <tbb/task_arena.h>

#include "gofr/analysis/binding/bound_spec.hpp"
#include "gofr/analysis/runtime/blocking.hpp"
#include "gofr/analysis/runtime/choice.hpp"
#include "gofr/analysis/runtime/pipeline.hpp"

namespace gofr {

/// What is known of the frames before they come.
struct Input {
  Atoms atoms;
  /// It names the frames that are chosen, if those are known.
  Source source;
  std::string length_unit = "Å";
  /// For each frame of the source, its time or step, or NaN. Without them, no frame gets a mark.
  std::vector<double> ticks;
  /// This is the time between the frames in ps, which lags need.
  std::optional<double> frame_time;
};

class Accumulator {
 public:
  /// `spec` must have an r_max. Throws UsageError if it or `execution` is wrong whatever the
  /// frames, and Error if the atoms lack what it needs.
  Accumulator(const Spec& spec, const Execution& execution, Input input = {},
              const Warn& warn = {});

  /// Starts a backend now. Otherwise the first frame starts the one given to the constructor.
  void start(const Execution& execution, Workload workload, const Warn& warn);

  /// Adds frames after all the others. If the input's source has chosen its frames, these are some
  /// of them, in any order. Returns false if it was cancelled. Then, or if it throws, some of the
  /// first frames are in.
  bool accumulate(const Frames& frames, const Callbacks& callbacks = {});

  /// The frames so far, with its warnings and notes. Another thread may call it during
  /// `accumulate`.
  [[nodiscard]] Result result() const;

  /// The same, in the blocks that it goes on filling. It is no copy, and no other thread's to read.
  [[nodiscard]] const Result& state() const { return state_; }

  /// Goes on from the `state` of one with the same spec. The next frame starts the backend anew.
  void restore(Result state);

  /// Starts from nothing, with so many blocks in each window.
  void use_blocks(std::size_t count);

  /// Reads every frame to find all the species of the partials, and starts from nothing.
  void find_all_species(const Frames& frames);

  [[nodiscard]] const BoundSpec& bound_spec() const { return bound_; }

  /// It is null until the backend has started.
  [[nodiscard]] const DevicePool* pool() const { return pool_.get(); }

  /// If the first frame's sites need a plane, or its cell ill suits the spec's. Else it is empty.
  [[nodiscard]] const Message& flat_warning() const { return flat_warning_; }

 private:
  void clear();
  void stop();
  void use_sets_of(const Frames& frames);
  void start_pipeline(const Execution& execution, Workload workload, const Warn& warn);
  bool recall_origins(const Frames& frames, std::size_t first, const Callbacks& callbacks);
  void fold(const Counted& batch, FrameRange numbers, Block& block) const;
  void note_frames(const Counted& batch, FrameRange numbers);
  void note_stats();

  Execution execution_;
  Remarks remarks_;
  BoundSpec bound_;
  std::vector<double> ticks_;
  /// So many frames were chosen ahead.
  std::size_t planned_;
  Blocking blocking_;
  History history_;
  Message flat_warning_;

  mutable std::mutex state_mutex_;
  Result state_;
  /// All that this backend's own clocks do not know of.
  RunStats other_stats_;

  bool used_backend_ = false;
  tbb::task_arena arena_;
  std::unique_ptr<DevicePool> pool_;
  std::optional<Pipeline> pipeline_;
};

}  // namespace gofr
