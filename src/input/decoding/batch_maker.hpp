// A backend's second, optional job: to make its own batch, from what a file holds or from positions
// that are on its device already. Whatever it declines, the host does.
#pragma once

#include <span>

#include "gofr/core/batch.hpp"
#include "gofr/core/immovable.hpp"
#include "gofr/input/decoding/centre.hpp"
#include "gofr/input/decoding/mask_stack.hpp"
#include "gofr/input/decoding/plain_frame.hpp"
#include "gofr/input/decoding/position_array.hpp"
#include "gofr/input/decoding/xtc_groups.hpp"

namespace gofr {

struct GasRequest;

/// How the atoms of every frame become its sites. As it is made, each atom is one.
struct SiteRecipe {
  /// For each site, its atom, or the first of those whose centre it is.
  std::span<const std::int32_t> atoms;
  /// For each atom, the last up to it that a site needs, or −1.
  std::span<const std::int32_t> last_wanted;
  /// For centres: the links that make each molecule whole, each centre's atoms, and every mass.
  std::span<const Link> links;
  std::span<const std::size_t> link_starts;
  std::span<const std::int32_t> members;
  std::span<const std::size_t> member_starts;
  std::span<const double> masses;
  /// The pairs that are to be counted one by one, such as the excluded ones.
  std::span<const SitePair> listed;
};

/// What the host needs to know of a batch whose positions it never sees.
struct BatchReport {
  /// Given: the sites of each frame, and those of the batch whose positions are wanted.
  std::span<const AtomRange> frames;
  std::span<const std::int32_t> sampled_sites;
  /// Filled in: the bounds of each frame's sites, and the samples.
  std::span<Bounds> bounds;
  std::span<Vec3f> samples;
};

/// A device leaves other positions to the host, which may find that the simulation blew up.
GOFR_HD bool is_ordinary(Vec3f p) {
  constexpr float far = 1e6;
  return std::fabs(p.x) < far && std::fabs(p.y) < far && std::fabs(p.z) < far;
}

/// One thread at a time loads some frames, and then makes their batch. All has the host's very
/// bits.
class BatchMaker : public Interface {
 public:
  /// The number of its device.
  [[nodiscard]] virtual int device() const = 0;

  /// The most atoms, or sites, that it has room for in a batch.
  [[nodiscard]] virtual std::size_t room() const = 0;

  /// Starts to copy some of a batch's `total` bytes, from `offset` on, to the device. They must
  /// stay as they are until the next `upload`, `make` or `masks` has returned.
  virtual void upload(std::span<const std::byte> bytes, std::size_t offset, std::size_t total) = 0;

  /// Frames of equally many atoms, whose positions are among those bytes.
  virtual void load(std::span<const xtc::Frame> frames) = 0;
  virtual void load(std::span<const PlainFrame> frames) = 0;

  /// `count` frames from `first` on, each with the atoms of one array after those of the other.
  virtual void load(std::span<const PositionArray> arrays, std::size_t first,
                    std::size_t count) = 0;

  /// Returns the sites of all frames, in the device's memory, until the next `load`. It returns
  /// null for a damaged frame or a position that is not ordinary, and leaves the message to the
  /// host. Unless `listed` is empty, it gets the listed pairs, by histogram and bin.
  virtual const Vec3f* make(std::span<const Lattice> lattices, const Bins& bins,
                            std::span<std::uint64_t> listed) = 0;

  /// For selections by position, it is called in place of `make`, with each frame's cell. The
  /// recipe's sites are then all that may be selected. It returns null where `make` would.
  virtual MaskStack* masks(std::span<const Cell> cells) = 0;

  /// These two tell the host about sites that it or its masks have made.
  virtual void survey(const Vec3f* sites, const BatchReport& report) = 0;
  virtual void find_gas(const Vec3f* sites, const GasRequest& request, std::span<double> sums) = 0;
};

}  // namespace gofr
