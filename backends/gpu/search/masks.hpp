// Selects atoms by position and by distance on the GPU.
#pragma once

#include <deque>

#include "boxes.hpp"
#include "gofr/input/decoding/mask_stack.hpp"

namespace gofr::backends::gpu {

class GpuMasks final : public MaskStack {
 public:
  /// The atoms of all the frames, and the atom of each site that may be selected, on the device.
  struct Input {
    const Vec3f* positions;
    int atoms;
    const std::int32_t* site_atoms;
    int sites;
  };

  /// `stream` must outlive it.
  GpuMasks(int device, const Stream& stream) : device_(device), stream_(stream) {}

  /// Starts on a batch, with no masks and no sites.
  void begin(const Input& input, std::span<const Cell> cells);

  void push_all() override;
  void push_copy() override;
  void keep(std::span<const std::uint8_t> mask) override;
  void keep_in(int axis, std::span<const ClosedRange> ranges) override;
  void find_extents(std::span<Bounds> extents) override;
  void pop_without() override;
  void pop_same(std::span<const std::int32_t> units) override;
  bool pop_near(const Bins& range, bool around, std::size_t most) override;
  void pop_sites(AtomRange sites) override;
  void count_kept(std::span<const SitePair> pairs, std::span<std::int32_t> numbers) override;
  KeptSites gather(std::span<const std::int32_t> starts, std::span<std::int32_t> sizes) override;

 private:
  std::uint8_t* push();
  std::uint8_t* pop() { return masks_[--depth_].data(); }
  std::uint8_t* top() { return masks_[depth_ - 1].data(); }
  /// Keeps those atoms of the mask on top for which `test(index, atom)` holds. The index is among
  /// the atoms of all the frames.
  template <class Test>
  void keep_if(const Test& test);
  [[nodiscard]] int frames() const { return static_cast<int>(shapes_.size()); }

  int device_;
  const Stream& stream_;
  Input input_{};
  std::vector<FrameShape> shapes_;
  std::deque<DeviceArray<std::uint8_t>> masks_;
  std::size_t depth_ = 0;

  DeviceArray<std::uint8_t> fixed_{"a selection"};
  DeviceArray<ClosedRange> ranges_{"a selection's ranges"};
  DeviceArray<std::int32_t> numbers_{"the units or groups"};
  DeviceArray<FrameShape> cells_{"the cells"};
  DeviceArray<Bounds> extents_{"the selections' extents"};
  DeviceArray<BoxGrid> grids_{"the grids"};
  BoxSorter others_;
  BoxSorter asked_;

  /// Each of the recipe's sites in each frame counts 1 if it is kept.
  std::int32_t* kept_ = nullptr;
  PrefixSum places_{"the selected sites"};
  DeviceArray<SitePair> pairs_{"the sites in two groups"};
  DeviceArray<std::int32_t> sizes_{"the groups' sizes"};
  DeviceArray<Vec3f> positions_{"the selected positions"};
  DeviceArray<std::int32_t> atoms_{"the selected atoms"};
};

}  // namespace gofr::backends::gpu
