// What each batch of a run counts.
#pragma once

#include <functional>

#include "gofr/analysis/measures/measure.hpp"
#include "gofr/analysis/measures/ready_batch.hpp"
#include "gofr/input/selection/selector.hpp"

namespace gofr {

struct Layout {
  Bins bins{};
  std::int32_t groups = 1;
  std::vector<GroupPair> pairs{{0, 0}};
  bool excludes = false;
  std::optional<Plane> plane;
  Images images = Images::minimum;
  Measures measures;
  /// Each measure has one, or none if it takes the pair histograms.
  std::vector<std::optional<Question>> questions;
  /// Throws Error if the cell that a frame is counted in is too small for a measure.
  std::function<void(const Cell&)> check_cell;

  /// It is `add_confinement` for this job.
  std::function<void(const ReadyBatch&, Counted&)> confine;
  /// One of two leaflets is lifted this far above the plane. It is 0 if they are to be overlaid.
  float leaflet_height = 0;

  /// These are in frames, and ascend. Without any, each frame is paired with itself.
  std::vector<std::size_t> lags;
  /// It is `Selector::across`, and is called from many threads.
  std::function<std::shared_ptr<const Sites>(const Sites&, const Sites&)> sites_across;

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

  [[nodiscard]] bool takes_histograms() const { return !questions.front(); }

  /// Says whether the backend's pair kernels count anything, and whether a search does.
  [[nodiscard]] bool uses_kernels() const {
    return takes_histograms() && images == Images::minimum;
  }
  [[nodiscard]] bool searches() const {
    return images == Images::all ||
           std::ranges::any_of(questions, [](const auto& one) { return one.has_value(); });
  }

  [[nodiscard]] RangeCheck range_check() const { return range_check_for(images); }

  /// Returns how many frames a batch may have, however few atoms they hold. Each brings about a
  /// kilobyte of tables, and a few dozen bytes for each histogram.
  [[nodiscard]] std::size_t most_frames() const {
    return std::clamp<std::size_t>(500'000 / (pairs.size() * (1 + 5 * lags.size())), 1, 4096);
  }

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
