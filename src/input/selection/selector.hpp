// Turns the atoms of a frame into the groups of points that a backend counts.
//
// Each different selection is one group, and an atom that two of them hold is copied into both. A
// backend then pairs that atom with itself at distance 0, and as counts are exact, taking those
// pairs off again is too. This serves alike for atoms, centres and selections that move.
#pragma once

#include <functional>
#include <memory>

#include "gofr/input/selection/centres.hpp"
#include "gofr/input/selection/exclusions.hpp"

namespace gofr {

/// Cuts the first selection into a group for each of its atoms, residues or molecules.
struct Split {
  /// For each atom, its group or −1. Empty if there is no split.
  std::vector<std::int32_t> group_of;
  std::int32_t groups = 1;
};

/// What to pick from each frame, whatever its topology.
struct Recipe {
  /// One for each group, but for the `split` of the first.
  std::vector<Expression> groups{1};
  /// One for each histogram.
  std::vector<GroupPair> pairs{{0, 0}};
  IndexGroups index;
  Exclusion exclude;
  /// What is counted of each of the `groups`. It is empty if they are all of atoms.
  std::vector<Centre> centres;
  /// Every excluded pair is to be listed, as there is no backend to count large molecules with.
  bool list_all = false;
  Weights weights = Weights::mass;
  Split split;
  /// The neighbours of single sites are searched for, too.
  bool searches = false;
  /// A neighbour that is a centre of mass passes over the atoms that it is made of.
  bool passes_own_atoms = false;

  [[nodiscard]] Centre centre(std::size_t group) const {
    return centres.empty() ? Centre::none : centres[group];
  }
};

/// Returns the same histograms for a frame that has the `groups` of one frame, and then those of
/// another. The centres are the first frame's, and the neighbours the second's.
std::vector<GroupPair> pairs_across(std::vector<GroupPair> pairs, std::int32_t groups);

using CopyFromDevice = std::function<void(const void* from, std::span<std::byte> to)>;

/// The sites of some frames, as a device has found them.
struct DeviceSites {
  std::vector<std::shared_ptr<const Sites>> frames;
  /// The positions of all the frames follow each other in the device's memory.
  const Vec3f* positions;
};

/// Its const members may be called from many threads at once.
class Selector {
 public:
  /// `recipe` must outlive it. Throws Error, with the remedy, if the topology lacks what it needs.
  Selector(const Recipe& recipe, const Topology& topology);

  /// The most sites that each group can have.
  [[nodiscard]] const std::vector<std::size_t>& largest_sizes() const {
    return fixed_ ? fixed_->sizes : split_candidates_.sizes;
  }

  /// The sites of every frame, or null if a selection moves.
  [[nodiscard]] const std::shared_ptr<const Sites>& fixed_sites() const { return fixed_; }

  /// The sites of a frame in which each selection has all the atoms that it can.
  [[nodiscard]] std::shared_ptr<const Sites> largest_sites() const {
    return fixed_ ? fixed_ : with_pairs(candidates_);
  }

  /// As in a SiteRecipe, but with the atoms that the selections look at.
  [[nodiscard]] std::span<const std::int32_t> last_wanted() const { return last_wanted_; }

  /// Returns all that makes the sites, or nothing if a device cannot. Where a selection moves, the
  /// recipe has every site that it may select. It refers to this object.
  [[nodiscard]] SiteRecipe site_recipe() const;

  /// The sites of a frame. `origin` is where its cell starts, if that is known.
  [[nodiscard]] std::shared_ptr<const Sites> sites(std::span<const Vec3f> positions,
                                                   const Cell& cell,
                                                   const std::optional<Vec3d>& origin = {}) const;

  /// Has a device select the sites of frames whose cells have no origin, and returns each frame's
  /// and their positions there. Returns nothing to leave them to the host. Without `wants_atoms`,
  /// the sites may have only their sizes and their numbers of self pairs.
  [[nodiscard]] std::optional<DeviceSites> sites(MaskStack& masks, std::span<const Cell> cells,
                                                 const CopyFromDevice& copy,
                                                 bool wants_atoms) const;

  /// Returns the sites of a frame that has the centres of `earlier` and then the neighbours of
  /// `later`, for the histograms of `pairs_across`.
  [[nodiscard]] std::shared_ptr<const Sites> across(const Sites& earlier, const Sites& later) const;

  /// Writes the position of each site.
  void place(const Sites& sites, std::span<const Vec3f> positions, const Cell& cell,
             std::span<Vec3f> points) const;

 private:
  [[nodiscard]] std::vector<Mask> evaluate_at_centres(const Scene& scene) const;
  [[nodiscard]] Sites sort_into_groups(std::span<const Mask> masks) const;
  [[nodiscard]] std::shared_ptr<const Sites> with_pairs(Sites sites) const;
  void find_pairs(std::span<const GroupPair> pairs, Sites& sites) const;
  [[nodiscard]] std::vector<SitePair> in_both(const Sites& sites,
                                              std::span<const GroupPair> pairs) const;

  const Recipe& recipe_;
  std::vector<Selection> selections_;
  std::optional<Centres> centres_;
  std::optional<ExclusionFinder> exclusions_;
  /// Where selections move: the sites of all the atoms that they could select.
  Sites candidates_;
  /// These are the same after the split, with their twins.
  Sites split_candidates_;
  std::shared_ptr<const Sites> fixed_;
  std::vector<std::int32_t> last_wanted_;
};

}  // namespace gofr
