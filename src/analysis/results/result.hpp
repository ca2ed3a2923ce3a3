// What a run keeps: sums for each RDF and block of frames. Every curve is derived from them, so
// results that are split, merged or resumed only ever add these.
#pragma once

#include <map>

#include "gofr/analysis/results/geometry.hpp"
#include "gofr/analysis/results/remarks.hpp"
#include "gofr/analysis/results/source.hpp"
#include "gofr/analysis/results/sums.hpp"
#include "gofr/analysis/spec/species.hpp"
#include "gofr/core/backend.hpp"

namespace gofr {

inline constexpr const char* site_axis = "site";
inline constexpr const char* lag_axis = "lag";
inline constexpr const char* window_axis = "window";

/// What tells one RDF of a result from the others.
struct RdfLabels {
  /// The selections of its centres and its neighbours.
  std::string ref = "all";
  std::string sel = "all";
  /// Its place on each further axis that the result has, such as a site or a window of time.
  std::map<std::string, std::string> axes;

  /// Each label after its name.
  [[nodiscard]] std::vector<std::pair<std::string, std::string>> all() const;

  bool operator==(const RdfLabels&) const = default;
};

/// Wall times. Reading and counting overlap, so they need not add up to the total.
struct Timings {
  double startup = 0;
  double read = 0;
  double count = 0;
  double total = 0;
};

/// What counted, and for how long.
struct RunStats {
  std::string backend;
  Kernel kernel = Kernel::tuned;
  std::string device;
  /// The processes that shared the work.
  std::size_t ranks = 1;
  std::size_t verified_frames = 0;
  Timings seconds;

  RunStats& operator+=(const RunStats& other);
};

/// Limits on a result's size: its RDFs times its shells, and that times its blocks.
inline constexpr std::size_t max_values = 20'000'000;
inline constexpr std::size_t max_block_values = 100'000'000;

struct Result {
  /// It has whole bins.
  Spec spec;
  std::string length_unit = "Å";
  /// One, unless it holds several runs.
  std::vector<Source> sources{1};
  /// With windows, each pair of selections has one for each window, side by side.
  std::vector<RdfLabels> rdfs;
  /// The windows share them evenly, in order. Those that a cancelled run did not reach are empty.
  std::vector<Block> blocks;
  /// False if the run was cancelled.
  bool complete = true;
  RunStats stats;
  /// Those of every run that went into it. The warnings of its curves are derived with them.
  Remarks remarks;
  /// Those of its partials. Results before version 3 have none.
  std::vector<Species> species;

  [[nodiscard]] Geometry geometry() const { return Geometry(spec); }

  /// How many are done.
  [[nodiscard]] std::size_t frames() const;

  [[nodiscard]] std::size_t windows() const { return spec.windows.value_or(1); }
  [[nodiscard]] std::size_t rdfs_in_window() const { return rdfs.size() / windows(); }
  [[nodiscard]] std::span<const Block> blocks_in(std::size_t window) const;

  /// The sums of one RDF in each of its blocks.
  [[nodiscard]] std::vector<const RdfSums*> samples(std::size_t rdf) const;

  /// The sums of one RDF over no frames, and over all its blocks.
  [[nodiscard]] RdfSums zero() const;
  [[nodiscard]] RdfSums total(std::size_t rdf = 0) const;

  /// Returns a block of no frames.
  [[nodiscard]] Block empty_block() const { return {{}, std::vector(rdfs_in_window(), zero())}; }

  /// Throws Error if it would be past the limits with so many blocks.
  void check_size(std::size_t block_count) const;

  /// Adds empty blocks until there are `count`.
  void grow_to(std::size_t count);
};

/// Returns each of `rdfs` once for each label of a further axis. Throws Error if they are too many.
std::vector<RdfLabels> along_axis(std::span<const RdfLabels> rdfs, const std::string& axis,
                                  const Texts& labels);

/// Returns each of `rdfs` once for each window, with that window's number from 1.
std::vector<RdfLabels> in_windows(std::span<const RdfLabels> rdfs,
                                  std::optional<std::size_t> windows);

}  // namespace gofr
