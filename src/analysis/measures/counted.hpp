// All that a result takes from a batch of frames. It holds no positions.
#pragma once

#include "gofr/input/selection/sites.hpp"
#include "gofr/input/trajectory/frames.hpp"

namespace gofr {

/// The groups of an RDF's centres and neighbours, and the histogram of the two.
struct RdfPlace {
  std::int32_t ref = 0;
  std::int32_t sel = 0;
  std::size_t histogram = 0;
};

struct CountedFrame {
  Frames::Shape shape{};
  std::uint64_t hash = 0;
  /// It is null for a frame whose atoms are counted just as they are.
  std::shared_ptr<const Sites> sites;
  /// It is false if the sites are projected, but fill the height of a cell that leans.
  bool is_whole = true;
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

  [[nodiscard]] std::uint64_t atoms(std::size_t frame, std::int32_t group) const {
    return ranges[frame * (ranges.size() / frames.size()) + group].size;
  }
};

}  // namespace gofr
