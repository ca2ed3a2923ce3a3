#include "gofr/input/decoding/batch_maker.hpp"
#include "masks.hpp"
#include "surroundings.cuh"

namespace gofr::backends::gpu {
namespace {

// A launch that tries so many pairs takes about a second, and cannot be stopped.
constexpr double most_pairs_of_selection = 1e11;

__device__ std::size_t own_atom(int atoms) {
  return own_frame() * atoms + own_item();
}

/// Sets a mask to a copy of another, or to all the atoms.
__global__ void fill_mask(const std::uint8_t* from, int atoms, std::uint8_t* mask) {
  if (own_item() < atoms) mask[own_atom(atoms)] = from != nullptr ? from[own_atom(atoms)] : 1;
}

template <class Test>
__global__ void narrow_mask(Test test, int atoms, std::uint8_t* mask) {
  const std::size_t index = own_atom(atoms);
  if (own_item() < atoms && mask[index] != 0 && !test(index, own_item())) mask[index] = 0;
}

struct InFixedMask {
  const std::uint8_t* mask;
  __device__ bool operator()(std::size_t /*index*/, int atom) const { return mask[atom] != 0; }
};

struct NotInMask {
  const std::uint8_t* mask;
  __device__ bool operator()(std::size_t index, int /*atom*/) const { return mask[index] == 0; }
};

struct InRanges {
  const Vec3f* positions;
  int axis;
  const ClosedRange* ranges;
  int count;

  __device__ bool operator()(std::size_t index, int /*atom*/) const {
    const Vec3f p = positions[index];
    const float value = axis == 0 ? p.x : axis == 1 ? p.y : p.z;
    for (int k = 0; k < count; ++k) {
      if (value >= ranges[k].low && value <= ranges[k].high) return true;
    }
    return false;
  }
};

// A frame has no more units than atoms, so a mask has room to mark them.

__global__ void mark_units(const std::uint8_t* mask, const std::int32_t* units, int atoms,
                           std::uint8_t* marks) {
  if (own_item() < atoms && mask[own_atom(atoms)] != 0)
    marks[own_frame() * atoms + units[own_item()]] = 1;
}

struct InMarkedUnit {
  const std::uint8_t* marks;
  const std::int32_t* units;

  __device__ bool operator()(std::size_t index, int atom) const {
    return marks[index - atom + units[atom]] != 0;
  }
};

/// Positions are in fractions of the cell if `frames` is given.
struct MaskedPosition {
  const Vec3f* positions;
  const std::uint8_t* mask;
  int atoms;
  const FrameShape* frames;

  __device__ bool operator()(int atom, Vec3f& p) const {
    const std::size_t index = own_frame() * atoms + atom;
    if (mask[index] == 0) return false;
    p = positions[index];
    if (frames != nullptr)
      p = vec_cast<float>(frames[own_frame()].lattice.reciprocal * vec_cast<double>(p));
    return true;
  }
};

__global__ void keep_near(const BoxGrid* grids, BoxedPoints others, BoxedPoints asked, Bins range,
                          std::uint8_t* mask) {
  const BoxGrid& grid = grids[own_frame()];
  const BoxedPoint* point = point_of(asked, grid, own_item());
  if (point == nullptr) return;
  const Surroundings around{grid, others, range, asked.positions[point->index], point->place};
  if (around.nearest_bin([](int) { return true; }) != 0) mask[point->index] = 0;
}

__global__ void mark_sites(GpuMasks::Input input, const std::uint8_t* mask, AtomRange sites,
                           std::int32_t* kept) {
  if (own_item() >= sites.size) return;
  const int site = sites.first + own_item();
  kept[own_frame() * input.sites + site] = mask[own_frame() * input.atoms + input.site_atoms[site]];
}

__global__ void count_kept_pairs(const std::int32_t* kept, int sites, const SitePair* pairs,
                                 int count, int histograms, std::int32_t* numbers) {
  if (own_item() >= count) return;
  const SitePair pair = pairs[own_item()];
  const std::int32_t* own = kept + own_frame() * sites;
  if (own[pair.a] != 0 && own[pair.b] != 0)
    atomicAdd(&numbers[own_frame() * histograms + pair.histogram], 1);
}

__global__ void gather_sites(GpuMasks::Input input, const std::int32_t* places, Vec3f* positions,
                             std::int32_t* atoms) {
  if (own_item() >= input.sites) return;
  const std::int32_t* place = places + own_atom(input.sites);
  if (place[0] == place[1]) return;
  const int atom = input.site_atoms[own_item()];
  atoms[*place] = atom;
  positions[*place] = input.positions[own_frame() * input.atoms + atom];
}

__global__ void size_groups(const std::int32_t* places, int sites, const std::int32_t* starts,
                            int groups, std::int32_t* sizes) {
  const int g = own_item();
  if (g >= groups) return;
  const std::int32_t* own = places + own_frame() * sites;
  sizes[own_atom(groups)] = own[g + 1 < groups ? starts[g + 1] : sites] - own[starts[g]];
}

}  // namespace

void GpuMasks::begin(const Input& input, std::span<const Cell> cells) {
  input_ = input;
  depth_ = 0;
  shapes_.clear();
  for (const Cell& cell : cells) shapes_.push_back({cell, make_lattice(cell)});
  cells_.upload(shapes_, stream_);
  kept_ = places_.zeroed(frames() * input.sites, stream_);
}

std::uint8_t* GpuMasks::push() {
  if (depth_ == masks_.size()) masks_.emplace_back("the selections");
  return masks_[depth_++].reserve(shapes_.size() * input_.atoms);
}

template <class Test>
void GpuMasks::keep_if(const Test& test) {
  PerFrame{frames(), stream_}(input_.atoms, narrow_mask<Test>, test, input_.atoms, top());
}

void GpuMasks::push_all() {
  const DeviceScope scope(device_);
  PerFrame{frames(), stream_}(input_.atoms, fill_mask, nullptr, input_.atoms, push());
}

void GpuMasks::push_copy() {
  const DeviceScope scope(device_);
  const std::uint8_t* from = top();
  PerFrame{frames(), stream_}(input_.atoms, fill_mask, from, input_.atoms, push());
}

void GpuMasks::keep(std::span<const std::uint8_t> mask) {
  const DeviceScope scope(device_);
  keep_if(InFixedMask{fixed_.upload(mask, stream_)});
}

void GpuMasks::keep_in(int axis, std::span<const ClosedRange> ranges) {
  const DeviceScope scope(device_);
  keep_if(InRanges{input_.positions, axis, ranges_.upload(ranges, stream_),
                   static_cast<int>(ranges.size())});
}

void GpuMasks::find_extents(std::span<Bounds> extents) {
  const DeviceScope scope(device_);
  find_bounds(MaskedPosition{input_.positions, top(), input_.atoms, cells_.data()}, input_.atoms,
              extents, extents_, stream_);
}

void GpuMasks::pop_without() {
  const DeviceScope scope(device_);
  keep_if(NotInMask{pop()});
}

void GpuMasks::pop_same(std::span<const std::int32_t> units) {
  const DeviceScope scope(device_);
  const std::int32_t* numbers = numbers_.upload(units, stream_);
  std::uint8_t* marks = fixed_.zeroed(shapes_.size() * input_.atoms, stream_);
  PerFrame{frames(), stream_}(input_.atoms, mark_units, pop(), numbers, input_.atoms, marks);
  keep_if(InMarkedUnit{marks, numbers});
}

bool GpuMasks::pop_near(const Bins& range, bool around, std::size_t most) {
  const DeviceScope scope(device_);
  const std::uint8_t* inner = pop();
  if (around) keep_if(NotInMask{inner});
  std::vector<Bounds> own(shapes_.size());
  std::vector<Bounds> other(shapes_.size());
  const Vec3f* positions = input_.positions;
  const int atoms = input_.atoms;
  find_bounds(MaskedPosition{positions, top(), atoms, nullptr}, atoms, own, extents_, stream_);
  find_bounds(MaskedPosition{positions, inner, atoms, nullptr}, atoms, other, extents_, stream_);
  BoxGrids grids{range.rmax};
  std::vector<AtomRange> all(shapes_.size());
  for (int f = 0; f < frames(); ++f) {
    const Bounds both = joined(own[f], other[f]);
    const auto [low, high] = both.low.x <= both.high.x ? both : Bounds{};
    if (!is_ordinary(low) || !is_ordinary(high) ||
        !grids.add({shapes_[f].cell, shapes_[f].lattice, low, high}, static_cast<int>(most))) {
      return false;
    }
    all[f] = {f * input_.atoms, input_.atoms};
  }
  if (grids.work * frames() * input_.atoms > most_pairs_of_selection) return false;
  const BoxGrid* on_device = grids_.upload(grids.frames, stream_);
  const BoxedPoints others = others_.sort({positions, all, inner}, grids, on_device, stream_);
  const BoxedPoints asked = asked_.sort({positions, all, top()}, grids, on_device, stream_);
  PerFrame{frames(), stream_}(asked.most, keep_near, on_device, others, asked, range, top());
  return true;
}

void GpuMasks::pop_sites(AtomRange sites) {
  const DeviceScope scope(device_);
  PerFrame{frames(), stream_}(sites.size, mark_sites, input_, pop(), sites, kept_);
}

void GpuMasks::count_kept(std::span<const SitePair> pairs, std::span<std::int32_t> numbers) {
  const DeviceScope scope(device_);
  const auto count = static_cast<int>(pairs.size());
  PerFrame{frames(), stream_}(
      count, count_kept_pairs, kept_, input_.sites, pairs_.upload(pairs, stream_), count,
      static_cast<int>(numbers.size()) / frames(), sizes_.zeroed(numbers.size(), stream_));
  sizes_.download(numbers, stream_);
  stream_.wait();
}

KeptSites GpuMasks::gather(std::span<const std::int32_t> starts, std::span<std::int32_t> sizes) {
  const DeviceScope scope(device_);
  const PerFrame for_each{frames(), stream_};
  const std::size_t most = shapes_.size() * input_.sites;
  const auto groups = static_cast<int>(starts.size());
  places_.add_up(stream_);
  for_each(input_.sites, gather_sites, input_, places_.data(), positions_.reserve(most),
           atoms_.reserve(most));
  for_each(groups, size_groups, places_.data(), input_.sites, numbers_.upload(starts, stream_),
           groups, sizes_.reserve(sizes.size()));
  sizes_.download(sizes, stream_);
  stream_.wait();
  return {positions_.data(), atoms_.data()};
}

}  // namespace gofr::backends::gpu
