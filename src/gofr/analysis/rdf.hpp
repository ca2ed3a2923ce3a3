// An RDF that is fed frames from memory, and read at any time.
#pragma once

#include "gofr/analysis/engine.hpp"
#include "gofr/io/array_trajectory.hpp"

namespace gofr {

inline constexpr std::size_t default_blocks = 5;

/// As the number of frames is not known ahead, neighbouring error-bar blocks are joined whenever
/// there would be more than twice `default_blocks`.
class Rdf {
 public:
  /// The backend starts with the first frame, which also settles whether there are two sets.
  explicit Rdf(const Bins& bins, Normalisation normalisation = Normalisation::pairs,
               Execution execution = {}, bool all_images = false);

  /// Goes on from the `result()` of another.
  Rdf(Result earlier, Execution execution);

  /// Adds a frame of one set, against itself. Throws Error for a bad cell or position, and then
  /// adds nothing; and as `Engine` does.
  void accumulate(std::span<const Vec3f> positions, const Cell& cell);

  /// Adds a frame of two sets that have no atom in common.
  void accumulate(std::span<const Vec3f> ref, std::span<const Vec3f> sel, const Cell& cell);

  /// Adds many, overlapping the work. If it throws, some of the frames before the fault are in.
  void accumulate(const Frames& frames, const Callbacks& callbacks = {});

  /// Adds all the frames of some arrays, likewise.
  void accumulate(ArrayTrajectory& arrays, const Callbacks& callbacks = {});

  [[nodiscard]] const Result& result() const { return result_; }

 private:
  void start(bool two_sets);
  void make_room(std::size_t frames);

  Execution execution_;
  std::unique_ptr<Engine> engine_;
  std::size_t block_frames_ = 1;
  Result result_;
  /// What other engines did, which this one's clocks and tally do not know of.
  Timings earlier_seconds_;
  std::size_t earlier_verified_ = 0;
};

}  // namespace gofr
