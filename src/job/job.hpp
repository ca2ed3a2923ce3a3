// The main job in one call: from files and options to a result.
#pragma once

#include <filesystem>

#include "gofr/analysis/runtime/accumulator.hpp"
#include "gofr/harness/communicator.hpp"
#include "gofr/input/trajectory/amendments.hpp"

namespace gofr {

/// Opens a trajectory that a program holds, and that is in no file. That should throw Stopped once
/// `stop` is set, which may be null.
using InMemoryTrajectory =
    std::function<std::unique_ptr<Trajectory>(const std::atomic<bool>* stop)>;

/// `options` says what the members mean.
struct Job {
  std::vector<std::filesystem::path> files;
  std::string format;
  std::optional<std::filesystem::path> topology;
  std::optional<std::filesystem::path> index;
  Slice frames;
  /// In ps.
  std::optional<double> begin, end, frame_time;
  bool drop_repeats = false;
  std::optional<LengthUnit> unit;
  /// Replaces the cell of every frame.
  std::optional<Cell> cell;
  /// Or this has a cell for each.
  std::optional<std::filesystem::path> cell_file;
  bool bootcamp = false;
  /// Its r_max is by default the largest that every chosen frame allows.
  Spec spec;
  Execution execution;
  /// A result file of this same job, whose frames are taken over instead of being counted.
  std::optional<std::filesystem::path> resume;
  /// What a program can give in place of `files` and `topology`, and besides `index`.
  InMemoryTrajectory in_memory;
  std::optional<Topology> columns;
  IndexGroups groups;

  /// Those that say what is read. The spec and the execution have their own.
  Options options();
};

struct JobCallbacks : Callbacks {
  /// Gets what is done so far, as an incomplete result, whenever `checkpoint_due` says yes, and if
  /// the run is slow to end once it is cancelled. Both are called on a thread of their own, while
  /// counting goes on.
  std::function<void(const Result&)> checkpoint;
  std::function<bool()> checkpoint_due;
  /// Gets the frames that were done when a later one could not be read or counted, just before
  /// `compute` throws.
  std::function<void(const Result&)> salvage;
};

/// Whatever the index can reveal is refused before any frame is counted. Throws UsageError for
/// options that no input could satisfy, VerificationError, and Error for the rest. A job that is
/// cancelled before it counts gives an incomplete result that may have no RDFs.
Result compute(const Job& job, const JobCallbacks& callbacks = {});

/// Shares the job among ranks, which must all call it. If one is cancelled or fails, all are or do.
/// Rank 0 alone reads `job.resume`, and gets the checkpoints, all the warnings and the whole
/// result.
Result compute(const Job& job, const JobCallbacks& callbacks, Communicator& ranks);

}  // namespace gofr
