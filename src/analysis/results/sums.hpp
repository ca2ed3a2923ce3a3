// The sums over frames that every curve is derived from.
#pragma once

#include <map>

#include "gofr/core/frequencies.hpp"
#include "gofr/input/trajectory/frames.hpp"

namespace gofr {

/// Arrays of counts that a measure keeps under names of its own. Merging, resuming, ranks and the
/// result file add and store them without knowing what they mean.
struct Tallies : std::map<std::string, Frequencies> {
  using map::operator[];

  /// Returns an empty array for a name that nothing was counted under.
  const Frequencies& operator[](const std::string& name) const;

  Tallies& operator+=(const Tallies& other);
  bool operator==(const Tallies& other) const;
};

/// One RDF, summed over some frames. Floating-point sums are added in frame order.
struct RdfSums {
  /// Ordered pairs in each shell.
  Counts counts;
  /// Those that were left out of `counts`. Empty without exclusions.
  Counts excluded;
  /// Σ P / V
  double pair_density = 0;
  /// Σ N_ref, Σ N_sel, and the sum of the atoms that are in both.
  std::uint64_t ref_atoms = 0;
  std::uint64_t sel_atoms = 0;
  std::uint64_t shared_atoms = 0;
  /// Σ N_ref / V and Σ N_sel / V
  double ref_density = 0;
  double sel_density = 0;
  /// These may be fewer than its block has, since a frame may lack an origin at its lag.
  std::uint64_t frames = 0;
  /// What rounding has left out of `pair_density`. Without it, g would depend on how a run of a
  /// million frames was split.
  double pair_density_rest = 0;
  /// The ordered pairs that are excluded, in range or not.
  std::uint64_t excluded_pairs = 0;
  Tallies tallies;
  /// Σ P / V for each shell, where the ideal gas is confined: its pairs over the shell's volume.
  /// It is empty while the gas has filled every cell, and `pair_density` then holds for all shells.
  std::vector<double> shell_density;

  /// Adds `times` the `shell_density` of other frames, whose `pair_density` is `even`. Call it
  /// before that is added.
  void add_shell_density(std::span<const double> more, double even, double times = 1);

  void add_pair_density(double term);

  /// Adds the weights of a frame that has so many centres, neighbours and ordered pairs of them.
  void add_frame(std::uint64_t ref, std::uint64_t sel, std::uint64_t pairs, double volume);

  RdfSums& operator+=(const RdfSums& other);
  /// The frames of `other` must be among its own.
  RdfSums& operator-=(const RdfSums& other);

  /// Returns the mean of one of its sums over the frames, or 0 if there are none.
  [[nodiscard]] double per_frame(auto RdfSums::* sum) const {
    return frames == 0 ? 0 : static_cast<double>(this->*sum) / static_cast<double>(frames);
  }

  /// Whether it is of one set of atoms against itself.
  [[nodiscard]] bool is_like() const {
    return shared_atoms == ref_atoms && shared_atoms == sel_atoms;
  }
};

/// Calls `visit(name, member)` for each sum that a result file holds. Merging, MPI and that file
/// know the sums by this list alone.
template <class Visit>
void for_each_sum(const Visit& visit) {
  visit("counts", &RdfSums::counts);
  visit("excluded", &RdfSums::excluded);
  visit("pair_density", &RdfSums::pair_density);
  visit("ref_atoms", &RdfSums::ref_atoms);
  visit("sel_atoms", &RdfSums::sel_atoms);
  visit("shared_atoms", &RdfSums::shared_atoms);
  visit("ref_density", &RdfSums::ref_density);
  visit("sel_density", &RdfSums::sel_density);
  visit("excluded_pairs", &RdfSums::excluded_pairs);
  visit("own_frames", &RdfSums::frames);
  visit("tallies", &RdfSums::tallies);
  visit("shell_density", &RdfSums::shell_density);
}

/// Frames of one of a result's sources.
struct FrameRun {
  std::size_t source = 0;
  FrameRange frames;
};

/// Neighbouring frames, which give one sample of each curve for its error bars.
struct Block {
  /// The frames that the sums hold.
  std::vector<FrameRun> done;
  /// One for each of the RDFs that a window has.
  std::vector<RdfSums> sums;

  /// Notes frames as done, lengthening the last run if they continue it.
  void note(const FrameRun& run);

  [[nodiscard]] std::size_t frames() const;

  Block& operator+=(const Block& other);
};

/// Joins neighbours until there are at most `count`.
void join_neighbours(std::vector<Block>& blocks, std::size_t count);

}  // namespace gofr
