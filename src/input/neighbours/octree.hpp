// The fast method of a NeighbourQuery, on positions that have no more need of the periodic cell.
#pragma once

#include <algorithm>
#include <memory>
#include <span>

#include "gofr/core/error.hpp"
#include "gofr/input/decoding/images.hpp"
#include "gofr/input/neighbours/query.hpp"

namespace gofr::octree {

inline constexpr std::size_t max_lanes = 16;

/// A position that is wrapped into the cell, around an origin among the atoms.
struct Point {
  Vec3f position;
  std::int32_t index;
};

/// Periodic images of the atoms, in columns, with room for one more vector after them.
class Candidates {
 public:
  // A vector would clear its memory, for each box.
  explicit Candidates(std::size_t room)
      : room_(room + max_lanes),
        memory_(std::make_unique_for_overwrite<Bytes>(room_ * sizeof(Point))) {}

  [[nodiscard]] float* column(std::size_t axis) const {
    return reinterpret_cast<float*>(memory_.get()) + axis * room_;
  }
  [[nodiscard]] std::int32_t* atoms() const { return reinterpret_cast<std::int32_t*>(column(3)); }
  [[nodiscard]] std::size_t size() const { return size_; }
  [[nodiscard]] Vec3f position(std::size_t k) const {
    return {column(0)[k], column(1)[k], column(2)[k]};
  }

  /// Fills the vector after the first `size` with places that are out of any range.
  void close(std::size_t size) {
    size_ = size;
    for (std::size_t axis = 0; axis < 3; ++axis)
      std::fill_n(column(axis) + size, max_lanes, INFINITY);
  }

 private:
  using Bytes = std::byte[];  // NOLINT(*-avoid-c-arrays)

  std::size_t room_;
  std::size_t size_ = 0;
  std::unique_ptr<Bytes> memory_;
};

enum class Wanted : std::uint8_t { number, nearest, list };

/// One query, with the positions as its caller gave them.
struct Search {
  Wanted wanted;
  /// Takes each point's number or nearest bin. It starts as that of a point without neighbours.
  std::int32_t* found = nullptr;
  /// These two are for lists, as in `NeighbourQuery::in_bunches`.
  const NeighbourQuery::Visit* visit = nullptr;
  std::optional<std::int32_t> shift;

  std::span<const Vec3f> points;
  std::span<const Vec3f> atoms;
  Lattice lattice{};
  Bins bins{};
  Images images = Images::minimum;
  const std::function<bool()>* stopped = nullptr;

  /// Defines the answer for the image that is `cells` away from the minimum image, which lies at
  /// `nearest`.
  [[nodiscard]] GOFR_HD std::int32_t bin_of(std::int32_t point, std::int32_t atom, Vec3d nearest,
                                            Vec3d cells) const {
    if (images == Images::minimum && dot(cells, cells) > 0) return bins.count;
    const Vec3d d = shifted(nearest, cells, lattice);
    if (shift && !is_forward(d, point + *shift, atom)) return bins.count;
    return displacement_bin(d, bins);
  }

  void check_stop() const {
    if (*stopped && (*stopped)()) throw Stopped();
  }
};

/// `spare` has room for as many points. Both are left in no order. `far_wrap` bounds what the
/// wrapping may have lost of a coordinate.
void search(std::span<Point> points, Point* spare, const Candidates& all, const Search& search,
            double far_wrap);

}  // namespace gofr::octree
