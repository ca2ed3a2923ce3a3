// What each batch of a run counts.
#pragma once

#include <functional>

#include "gofr/core/plane.hpp"
#include "gofr/input/selection/selector.hpp"

namespace gofr {

struct Layout {
  Bins bins{};
  std::int32_t groups = 1;
  std::vector<GroupPair> pairs{{0, 0}};
  bool excludes = false;
  std::optional<Plane> plane;
  /// What the host's searches find for each histogram: the distances to a surface, in place of all
  /// pairs; and each site's number of neighbours within a cutoff.
  bool surface = false;
  std::optional<double> cutoff;

  /// The selector for a frame of that many atoms, given its own topology if `labelled` found one.
  /// It is called from many threads. Without it, frames are decoded straight into the batch.
  std::function<std::shared_ptr<const Selector>(std::size_t atoms, const std::optional<Topology>&)>
      selector;
  bool labelled = false;
  /// The selector, if it gives the same sites in every frame that has its number of atoms.
  std::shared_ptr<const Selector> fixed;
  /// As in a SiteRecipe, if every frame has one selector.
  std::span<const std::int32_t> last_wanted;
  /// About what share of the N² / 2 pairs of all atoms the histograms count.
  double share_of_pairs = 1;

  [[nodiscard]] bool searches() const { return surface || cutoff; }

  /// The cell that a frame's sites are counted in.
  [[nodiscard]] Cell counted(const Cell& cell) const {
    return plane ? projected(cell, *plane, bins.rmax) : cell;
  }

  /// The one that they are selected in. In two dimensions, its thickness limits no distance.
  [[nodiscard]] Cell selected_in(const Cell& cell) const {
    return plane && plane_of(cell) == plane ? counted(cell) : cell;
  }
};

}  // namespace gofr
