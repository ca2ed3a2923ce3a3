// What a run keeps: sums for each block of frames. Every curve is derived from them (curves.hpp),
// so results that are split, merged or resumed only ever add these.
#pragma once

#include "gofr/analysis/analysis.hpp"
#include "gofr/analysis/frames.hpp"
#include "gofr/core/backend.hpp"

namespace gofr {

/// One RDF, summed over some frames. Floating-point sums are added in frame order.
struct RdfSums {
  /// Ordered pairs in each bin.
  std::vector<std::uint64_t> counts;
  /// Those that were left out of `counts`. Empty without exclusions.
  std::vector<std::uint64_t> excluded;
  /// Σ P / V
  double pair_density = 0;
  /// Σ N_ref, Σ N_sel, and the sum of the atoms that are in both.
  std::uint64_t ref_atoms = 0;
  std::uint64_t sel_atoms = 0;
  std::uint64_t shared_atoms = 0;
  /// Σ N_ref / V and Σ N_sel / V
  double ref_density = 0;
  double sel_density = 0;
  std::uint64_t frames = 0;
  /// What rounding has left out of `pair_density`. Without it, g would depend on how a run of a
  /// million frames was split.
  double pair_density_rest = 0;

  void add_pair_density(double term);

  RdfSums& operator+=(const RdfSums& other);

  /// Whether it is of one set of atoms against itself.
  [[nodiscard]] bool is_like() const {
    return shared_atoms == ref_atoms && shared_atoms == sel_atoms;
  }
};

/// Frames of one of a result's sources.
struct FrameRun {
  std::size_t source = 0;
  FrameRange frames;
};

/// Neighbouring frames, which give one sample of each curve for its error bars.
struct Block {
  /// The frames that the sums hold.
  std::vector<FrameRun> done;
  /// One for each of the result's RDFs.
  std::vector<RdfSums> sums;

  /// Notes frames as done, lengthening the last run if they continue it.
  void note(const FrameRun& run);

  [[nodiscard]] std::size_t frames() const;

  Block& operator+=(const Block& other);
};

/// The selections of one RDF, as `--ref` and `--sel` take them.
struct RdfName {
  std::string ref = "all";
  std::string sel = "all";

  bool operator==(const RdfName&) const = default;
};

struct SourceFile {
  std::string path;
  std::uint64_t bytes = 0;
  /// A hash of samples of it, to know it again under another name.
  std::uint64_t fingerprint = 0;
  /// 0 unless it is a file of a trajectory.
  std::size_t frames = 0;
  /// For a file of a trajectory, hashes of samples at fixed places, which appending leaves alone.
  std::vector<std::uint64_t> landmarks;

  [[nodiscard]] bool has_content_of(const SourceFile& other) const {
    return bytes == other.bytes && fingerprint == other.fingerprint;
  }

  /// Whether it has the other's content, or one of the two is the other with frames appended.
  [[nodiscard]] bool is_stage_of(const SourceFile& other) const;
};

inline constexpr std::size_t kept_frame_hashes = 32;

/// A trajectory that frames came from.
struct Source {
  std::vector<SourceFile> files;
  std::string format = "memory";
  std::optional<SourceFile> topology;
  std::optional<SourceFile> index;
  /// The most in any chosen frame.
  std::size_t atoms = 0;
  /// The frames that were chosen, done or not.
  FrameRange frames;
  /// The cell that replaced the files' own.
  std::optional<Cell> cell;
  /// The lowest hashes of the frames that are done, ascending. They know frames again in a file
  /// that has since been compressed or converted.
  std::vector<std::uint64_t> frame_hashes;

  void note_hash(std::uint64_t hash);
};

/// Wall times. Reading and counting overlap, so they need not add up to the total.
struct Timings {
  double startup = 0;
  double read = 0;
  double count = 0;
  double total = 0;
};

/// Limits on a result's size: its RDFs times its bins, and that times its blocks.
inline constexpr std::size_t max_values = 20'000'000;
inline constexpr std::size_t max_block_values = 100'000'000;

struct Result {
  Bins bins{};
  Analysis analysis;
  std::string length_unit = "Å";
  /// One, unless it holds several runs.
  std::vector<Source> sources{1};

  std::vector<RdfName> rdfs;
  /// Those that a cancelled run did not reach are empty.
  std::vector<Block> blocks;
  /// False if the run was cancelled.
  bool complete = true;

  std::size_t verified_frames = 0;
  std::string backend;
  Kernel kernel = Kernel::tuned;
  std::string device;
  /// The processes that shared the work.
  std::size_t ranks = 1;
  Timings seconds;

  /// How many are done.
  [[nodiscard]] std::size_t frames() const;

  /// The sums of one RDF over all blocks.
  [[nodiscard]] RdfSums total(std::size_t rdf = 0) const;

  /// Adds empty blocks until there are `count`.
  void grow_to(std::size_t count);

  /// Adds the times, the verified frames, the backend and the device of another run.
  void add_effort(const Result& other);
};

}  // namespace gofr
