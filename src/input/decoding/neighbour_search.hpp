// What no pair histogram tells, since it needs each site's own neighbours. The host answers every
// such question about a batch, and a backend may offer to answer some.
#pragma once

#include <array>
#include <functional>
#include <optional>
#include <variant>

#include "gofr/core/batch.hpp"
#include "gofr/core/frequencies.hpp"
#include "gofr/core/immovable.hpp"
#include "gofr/core/plane.hpp"

namespace gofr {

// In each of a batch's histograms, group a holds the centres and group b their neighbours.

/// Asks how many centres have 0, 1, 2 … neighbours within a radius, and then the reverse.
struct NeighbourNumbers {
  double radius;
  /// All the centres of a frame count as one, and a frame without any counts for nothing.
  bool as_one_centre = false;
};

/// Asks how many neighbours have their nearest centre in each of the batch's bins or beyond them
/// all, and then the same of the probes. A frame without centres counts for nothing.
struct NearestCentres {
  /// The probes are projected on it, as the sites have been.
  std::optional<Plane> plane;
};

/// Asks for the batch's histograms with every periodic image in range. A group against itself
/// counts each unordered pair once, and so too each atom with two opposite images of its own.
struct EveryImage {};

/// Asks for the histogram of the angles at each centre, between every two of its neighbours within
/// a radius. Its bins are those of `upper_cosines`.
struct NeighbourAngles {
  double radius;
  std::size_t bins;
  /// The second array is then the same with the roles of the two groups swapped.
  bool both_ways = false;
};

using Question = std::variant<NeighbourNumbers, NearestCentres, EveryImage, NeighbourAngles>;

/// For each histogram, the one or two arrays that a question asks for, summed over the frames.
using Answer = std::vector<std::array<Frequencies, 2>>;

/// The pairs of a frame's sites that a search passes over, besides that of a site with itself.
struct LeftOut {
  /// For each site up to the last that has any: those that it is listed with, in ascending order.
  std::span<const std::size_t> starts;
  std::span<const std::int32_t> partners;
  /// For each site, the number of a cluster whose pairs are all left out, or −1. It may be empty.
  std::span<const std::int32_t> clusters;

  [[nodiscard]] bool empty() const { return partners.empty() && clusters.empty(); }

  [[nodiscard]] std::span<const std::int32_t> partners_of(std::size_t site) const {
    if (site + 1 >= starts.size()) return {};
    return partners.subspan(starts[site], starts[site + 1] - starts[site]);
  }

  [[nodiscard]] bool in_cluster(std::int32_t site) const {
    return !clusters.empty() && clusters[site] >= 0;
  }

  [[nodiscard]] bool has(std::int32_t a, std::int32_t b) const {
    return a == b || (in_cluster(a) && clusters[a] == clusters[b]) ||
           std::ranges::binary_search(partners_of(a), b);
  }
};

struct SearchedFrame {
  LeftOut left_out;
  /// It places the probes, so that they are the same whichever run counts the frame.
  std::uint64_t hash;
};

/// A frame has as many probes as neighbours, so that they add no more noise than those have.
GOFR_HD std::size_t probes_for(std::size_t neighbours) {
  return larger<std::size_t>(neighbours, 8192);
}

/// Returns one of an even spread of points over a cell. Each is a fixed step from the last, in 2⁻³²
/// of the cell's sides. The steps are the powers of 1/x with x⁴ = x + 1, which repeat the least.
GOFR_HD Vec3f probe(const FrameShape& shape, std::uint64_t hash, std::uint32_t number) {
  constexpr Vec3<std::uint32_t> step{0xd1b54a33, 0xabc98389, 0x8cb92ba7};
  const Vec3<std::uint32_t> start{static_cast<std::uint32_t>(hash << 11U),
                                  static_cast<std::uint32_t>(hash >> 21U << 11U),
                                  static_cast<std::uint32_t>(hash >> 42U << 11U)};
  // An open axis has no origin of its own, so the cell is laid around the atoms.
  const Vec3d middle = 0.5 * (vec_cast<double>(shape.low) + vec_cast<double>(shape.high));
  const Vec3d f = 0x1p-32 * vec_cast<double>(vec_cast<std::int32_t>(start + number * step));
  const Matrix3& m = shape.cell.vectors;
  return vec_cast<float>(middle + f.x * m.a + f.y * m.b + f.z * m.c);
}

/// One thread at a time may use an object.
class NeighbourSearch : public Interface {
 public:
  /// Returns nothing to leave the question to the host, and otherwise the host's very answer.
  /// Throws Stopped once `stopped` says yes.
  virtual std::optional<Answer> answer(const Question& question, const Batch& batch,
                                       std::span<const SearchedFrame> frames,
                                       const std::function<bool()>& stopped) = 0;
};

}  // namespace gofr
