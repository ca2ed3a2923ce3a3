// Finds the neighbours of points on the host: how many, the nearest, or which.
#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "gofr/core/batch.hpp"

namespace gofr {

/// Which periodic images of an atom can be neighbours: the minimum image, or every one in range.
enum class Images : std::uint8_t { minimum, all };

/// The plain method tries every pair in float64, and is the reference for the fast one.
enum class Method : std::uint8_t { fast, plain };

/// The most images of one atom that a range may span.
inline constexpr double max_images = 1e6;

/// Returns about how many images of an atom a range spans.
double images_in_range(const Cell& cell, double rmax);

/// Returns `check_range`, or for all images a check that allows any range up to `max_images`.
RangeCheck range_check_for(Images images);

struct QueryOptions {
  Images images = Images::minimum;
  Method method = Method::fast;
  /// A long query asks this now and then, and throws Stopped once it says yes.
  std::function<bool()> stopped;
};

/// The neighbours of one point, in ascending order, and the bin of each.
struct Neighbours {
  std::int32_t point;
  std::span<const std::int32_t> atoms;
  std::span<const std::int32_t> bins;
};

namespace octree {
class Candidates;
struct Search;
}  // namespace octree

/// An atom is a point's neighbour exactly if `pair_bin` puts the two in range. The cell must allow
/// the range, and all positions must have passed `check_positions`. Many threads may query at once.
class NeighbourQuery {
 public:
  using Points = std::span<const Vec3f>;
  using Visit = std::function<void(std::span<const Neighbours>)>;

  /// `atoms` must outlive the query.
  NeighbourQuery(Points atoms, const Cell& cell, const Bins& range, QueryOptions options = {});

  /// Returns each point's number of neighbours.
  [[nodiscard]] std::vector<std::int32_t> count(Points points) const;

  /// Returns the bin of each point's nearest neighbour, or `range.count` if it has none.
  [[nodiscard]] std::vector<std::int32_t> nearest(Points points) const;

  /// Visits each point that has a neighbour, in no order and from several threads. If the points
  /// are the atoms themselves, `shift` says that point i is atom i + shift, and each pair is then
  /// listed at only one of its ends. No atom is then paired with itself, but for its other images.
  void each(Points points, const auto& visit, std::optional<std::int32_t> shift = {}) const {
    const auto visit_all = [&](std::span<const Neighbours> some) {
      for (const Neighbours& found : some) visit(found);
    };
    in_bunches(points, visit_all, shift);
  }

  /// Does the same for several points at a time, so that short lists can share their loops.
  void in_bunches(Points points, const Visit& visit, std::optional<std::int32_t> shift = {}) const;

  /// Visits the points in order on this thread, until `visit` returns false.
  void in_order(
      Points points,
      const std::function<bool(std::int32_t, std::span<const std::int32_t>)>& visit) const;

 private:
  void search(Points points, octree::Search search) const;

  Points atoms_;
  Cell cell_;
  Lattice lattice_;
  Bins range_;
  QueryOptions options_;
  /// The fast method lays the cell around this place, and keeps the images that can reach into it.
  Vec3d origin_{};
  std::shared_ptr<const octree::Candidates> images_;
};

}  // namespace gofr
