// Counts the partials of several species in one sweep.
//
// Alone, each species is dilute, so its tiles are large and most of the pairs that they try are out
// of range. Sorted together, as one bundle, species have the compact tiles of the whole liquid.
// Each atom then carries a label, its species within the bundle, and the histogram of two bundles
// is a wide one, with a row for every two labels.
#pragma once

#include "device.hpp"
#include "gofr/tiling/grid.hpp"

namespace gofr::backends::gpu {

/// A sorted atom's `source` has its label above these bits.
inline constexpr int source_bits = 27;

/// The shape of a wide histogram.
struct WideShape {
  int labels = 1;
  /// Each row has two spare bins, for estimates that are out of range on either side.
  int length = 0;

  [[nodiscard]] GOFR_HD int bins() const { return labels * labels * length; }
  /// The first label is of the earlier bundle. Within one bundle, atoms meet in either order.
  [[nodiscard]] GOFR_HD int start(int first_label, int second_label) const {
    return (first_label * labels + second_label) * length;
  }
};

class Bundles {
 public:
  /// Returns the batch to sweep. Its groups are bundles if that pays, and if a wide histogram fits
  /// in `shared_bytes`. It lasts until the next call.
  Batch make(const Batch& batch, std::size_t shared_bytes);

  /// The methods below refer to the last batch, and are only for one that was bundled.
  [[nodiscard]] bool active() const { return shape_.labels > 1; }
  [[nodiscard]] WideShape shape() const { return shape_; }

  /// Copies its tables to the device, and returns the wide histograms, cleared.
  Count* upload(const Batch& batch, const Stream& stream);

  /// Labels the sorted atoms, whose sources count from position `first` of the batch.
  void label(const Batch& batch, tiling::SortedAtom* sorted, std::int32_t first,
             const Stream& stream) const;

  /// Adds the rows of the wide histograms to the batch's own.
  void unbundle(const Batch& batch, Count* counts, const Stream& stream) const;

 private:
  WideShape shape_;
  std::vector<GroupPair> pairs_;
  std::vector<AtomRange> ranges_;
  std::vector<std::span<const Vec3f>> samples_;
  DeviceArray<AtomRange> species_{"the species"};
  DeviceArray<GroupPair> partials_{"the pairs of species"};
  DeviceArray<Count> wide_{"the partials' counts"};
};

}  // namespace gofr::backends::gpu
