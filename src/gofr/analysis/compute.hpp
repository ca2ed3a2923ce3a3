// The main job in one call: from files and options to a result.
#pragma once

#include <filesystem>

#include "gofr/analysis/rdf.hpp"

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
};

struct JobCallbacks : Callbacks {
  /// Gets each warning as soon as it is known, on the calling thread.
  std::function<void(const std::string&)> warning;
};

/// Whatever the index can reveal is refused before any frame is counted. Throws UsageError for
/// options that no input could satisfy, VerificationError, and Error for the rest.
Result compute(const Job& job, const JobCallbacks& callbacks = {});

}  // namespace gofr
