// The main job in one call: from files and options to a result.
#pragma once

#include <filesystem>

#include "gofr/analysis/rdf.hpp"
#include "gofr/analysis/team.hpp"

namespace gofr {

inline constexpr double default_bin_width = 0.05;

struct Job {
  std::vector<std::filesystem::path> files;
  /// Empty to tell it from the content.
  std::string format;
  /// Names, residues, masses and bonds. By default, the trajectory's own.
  std::optional<std::filesystem::path> topology;
  /// GROMACS groups, for `group NAME`.
  std::optional<std::filesystem::path> index;
  Slice frames;
  /// Replaces the cell of every frame.
  std::optional<Cell> cell;

  /// By default, the largest that every chosen frame allows.
  std::optional<double> rmax;
  /// At most one of these two.
  std::optional<std::int64_t> bins;
  std::optional<double> bin_width;
  /// The bootcamp's normalisation also changes the defaults: ten frames, and 2,000 bins to half the
  /// shortest side.
  Analysis analysis;
  /// For error bars. There are never more than frames.
  std::optional<std::size_t> blocks;

  Execution execution;

  /// A result file of this same job, whose frames are taken over instead of being counted.
  std::optional<std::filesystem::path> resume;
};

struct JobCallbacks : Callbacks {
  /// Gets each warning as soon as it is known, on the calling thread.
  std::function<void(const std::string&)> warning;

  /// Gets what is done so far, as an incomplete result, whenever `checkpoint_due` says yes, and if
  /// the run is slow to end once it is cancelled. Both are called on a thread of their own, while
  /// counting goes on.
  std::function<void(const Result&)> checkpoint;
  std::function<bool()> checkpoint_due;
};

/// Whatever the index can reveal is refused before any frame is counted. Throws UsageError for
/// options that no input could satisfy, VerificationError, and Error for the rest. A job that is
/// cancelled before it counts gives an incomplete result that may have no RDFs.
Result compute(const Job& job, const JobCallbacks& callbacks = {});

/// Shares the job among ranks, which must all call it. If one is cancelled or fails, all are or do.
/// Rank 0 alone reads `job.resume`, and gets the checkpoints, all the warnings and the whole
/// result.
Result compute(const Job& job, const JobCallbacks& callbacks, Team& team);

}  // namespace gofr
