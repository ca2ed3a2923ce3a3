// Ties a spec to the atoms of a trajectory, even where they change from frame to frame.
#pragma once

#include <mutex>

#include "gofr/analysis/binding/empty_selections.hpp"
#include "gofr/analysis/binding/layout.hpp"
#include "gofr/core/immovable.hpp"
#include "gofr/input/topology/matching.hpp"

namespace gofr {

/// What is known of the atoms besides their positions.
struct Atoms {
  /// It has no atoms if nothing is known.
  Topology topology;
  IndexGroups index;
  /// The user gave the topology, so it is not the frames' own.
  bool given = false;
  /// Each frame says which atoms it has.
  bool may_change = false;
  /// If the user gave the topology for such frames, this fits it to each of them.
  std::shared_ptr<const TopologyMatch> match;
};

/// A frame holds a species that the partials lack.
struct UnforeseenSpecies : std::exception {};

class BoundSpec : Immovable {
 public:
  /// `spec` must have whole bins. Throws Error if the atoms lack what it needs, or if a selection
  /// is certain to be empty.
  BoundSpec(Spec spec, Atoms atoms, std::optional<double> frame_time, const Warn& warn);

  /// Returns the spec as it was given, but with residues for molecules where those stand in.
  [[nodiscard]] const Spec& spec() const { return spec_; }
  [[nodiscard]] const Grouping& grouping() const { return grouping_; }
  [[nodiscard]] std::vector<RdfLabels> labels() const;

  /// Returns the most centres that a frame can have, or 0 if that is not known yet.
  [[nodiscard]] std::size_t most_centres() const;

  [[nodiscard]] const std::vector<Species>& species() const { return species_; }

  /// Whether the topology shows several species, among the centres or beside them.
  [[nodiscard]] bool is_mixture() const;

  /// It refers to this object. Its selector may throw UnforeseenSpecies.
  [[nodiscard]] Layout layout() const;

  /// Says whether frames come as two sets, and returns whether that changes the grouping. Throws
  /// UsageError for two sets unless the spec is plain.
  bool use_two_sets(bool two);

  /// Says how many atoms the frames have, and returns whether that changes the grouping. It does
  /// once, if the spec follows atoms and no topology has told their number.
  bool use_atoms(std::size_t atoms);

  /// Reads every frame to find all the species, and groups again.
  void find_all_species(const Frames& frames);

  /// Looks at the first of these frames, once. Throws Error if it shows that the topology lacks
  /// what the spec depends on, such as the bonds between a chain's residues.
  void check_frame(const Frames& frames);

  /// Notes in the grouping which neighbours fill the room unevenly, in a batch of one frame.
  void survey_surface(const Batch& frame);
  [[nodiscard]] bool needs_survey() const { return spec_.surface && !grouping_.is_surveyed; }

  /// Throws Error for a selection that matched nothing, and warns of an RDF without pairs.
  void check(const Result& result, const Warn& warn) const;

  /// Returns a warning for each value in the selections that none of the frames that were read has
  /// had.
  [[nodiscard]] std::vector<std::string> unmatched_warnings() const {
    return atoms_.may_change ? describe_unmatched(unmatched_) : Texts();
  }

 private:
  void name_types(const Warn& warn);
  void make();
  [[nodiscard]] Topology topology_of(Topology own) const;
  [[nodiscard]] std::shared_ptr<const Selector> selector(std::size_t atoms,
                                                         const std::optional<Topology>& own) const;

  Spec spec_;
  std::vector<std::size_t> lags_;
  Atoms atoms_;
  bool unknown_ = false;
  bool two_sets_ = false;
  bool residues_stand_in_ = false;
  bool frame_checked_ = false;
  /// The values in the selections that no frame has had so far. Many threads strike them off.
  mutable std::vector<Expression> unmatched_;
  mutable std::mutex unmatched_mutex_;
  std::vector<Species> species_;
  Grouping grouping_;
  std::shared_ptr<const Selector> selector_;
};

}  // namespace gofr
