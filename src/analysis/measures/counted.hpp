// All that a result takes from a batch of frames. It holds no positions.
#pragma once

#include "gofr/core/frequencies.hpp"
#include "gofr/input/selection/sites.hpp"
#include "gofr/input/trajectory/frames.hpp"

namespace gofr {

/// The groups of an RDF's centres and neighbours, and the histogram of the two.
struct RdfPlace {
  std::int32_t ref = 0;
  std::int32_t sel = 0;
  std::size_t histogram = 0;
  /// Whether a surface's neighbours `fill_room_unevenly` in the first frame that was given.
  bool is_uneven = false;
};

struct CountedFrame {
  Frames::Shape shape{};
  std::uint64_t hash = 0;
  /// It is null for a frame whose atoms are counted just as they are.
  std::shared_ptr<const Sites> sites;
  /// It is false if the sites are projected, but fill the height of a cell that leans.
  bool is_whole = true;
  /// Whether its sites lie in two leaflets that are counted apart, and then P of each histogram.
  bool has_leaflets = false;
  Counts leaflet_pairs;
};

/// What confinement adds to the sums of one histogram.
struct ConfinedPairs {
  /// It is as in RdfSums, and is empty unless a frame has a slab or a box.
  std::vector<double> shell_density;
  /// The number of frames for each Room.
  Frequencies rooms;

  ConfinedPairs& operator+=(const ConfinedPairs& other) {
    shell_density.resize(std::max(shell_density.size(), other.shell_density.size()));
    for (std::size_t k = 0; k < other.shell_density.size(); ++k)
      shell_density[k] += other.shell_density[k];
    rooms += other.rooms;
    return *this;
  }
};

struct Counted {
  /// The batch starts at this place in the range of frames.
  std::size_t first = 0;
  std::vector<CountedFrame> frames;
  /// Where ranks share a frame's pairs, part 0 brings all else that the frame adds.
  Part part;
  /// These are ordered by frame, then by group.
  std::vector<AtomRange> ranges;
  /// These are ordered by histogram, then by bin. The excluded pairs are among the counts.
  Counts counts;
  Counts excluded;
  /// Each measure has one, which is empty if it asks no question or if this is not part 0.
  std::vector<Answer> answers;
  /// If the batch starts the range, these are the positions of its first frame's `scattered_sites`.
  std::vector<Vec3f> scattered;
  /// It is false if the host's search did all the counting.
  bool used_backend = false;
  /// With lags, a batch has no counts of its own. It has one of these for each lag, whose frames
  /// are those that have an origin. Their `self` has each site's distance from itself.
  std::vector<Counted> lags;
  Counts self;
  /// Each histogram has one, unless the ideal gas fills the cell in all of them.
  std::vector<ConfinedPairs> confined;

  [[nodiscard]] std::uint64_t atoms(std::size_t frame, std::int32_t group) const {
    return ranges[frame * (ranges.size() / frames.size()) + group].size;
  }
};

}  // namespace gofr
