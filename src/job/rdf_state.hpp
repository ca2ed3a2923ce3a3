// What stands behind an RDF of Python, C++ or C: its own frames, and those merged into it.
#pragma once

#include "gofr/analysis/results/merge.hpp"
#include "gofr/job/frame_queue.hpp"
#include "gofr/job/job.hpp"

namespace gofr {

class RdfState {
 public:
  /// Runs the counting that it is given, for a caller that follows its progress or may cancel it.
  using Runner = std::function<void(const std::function<void(const JobCallbacks&)>&)>;

  /// Counts the job's files. If it has none, it takes frames from memory.
  explicit RdfState(Job job, const Warn& warn = {});

  /// Reads a result file.
  explicit RdfState(const std::filesystem::path& path);

  /// Adds all of the frames or none. There is one cell, or one for each frame.
  void add(std::vector<FrameSet> sets, std::vector<Cell> cells, const Runner& run = {});

  /// Adds one frame if it can wait to be counted with later ones, and returns whether it did.
  bool add_quickly(std::span<const FrameSet> sets, const Cell& cell);

  /// Throws Error, and adds nothing, unless the two belong together.
  void merge(const RdfState& other);

  void reset();

  /// Returns the result so far. It is kept, and lasts until the next change.
  [[nodiscard]] const Result& result() const;
  /// Returns the same without keeping it.
  [[nodiscard]] Result sum() const;
  [[nodiscard]] std::size_t frames() const;

  /// These take and put back the sums of the frames from memory, as they are being filled.
  [[nodiscard]] const Result& state() const;
  void restore(Result state);

 private:
  void hold(Result result);
  void count_waiting() const;

  /// It is null for a result that came from files.
  std::unique_ptr<Accumulator> accumulator_;
  /// Makes one that has seen no frame.
  std::function<std::unique_ptr<Accumulator>(const Warn&)> restart_;
  /// This is the result of no frames.
  Result blank_;
  /// They are kept apart, since a sum of slices has more windows than a slice that may follow.
  std::vector<NamedResult> merged_;
  mutable std::optional<Result> result_;
  mutable FrameQueue waiting_;
  /// A frame that is to be verified must fail in its own call.
  bool may_wait_ = false;
};

}  // namespace gofr
