// The kernels that turn a batch's atoms into the points that are counted, called sites: the
// selected atoms, or their centres of mass. They also find what the host must know of those.
#pragma once

#include "unpack.cuh"

namespace gofr::backends::gpu {

/// A thread takes a molecule.
__global__ void mend_molecules(const Vec3f* atoms, FrameSize size, const Lattice* lattices,
                               const Link* links, const std::size_t* link_starts, int molecules,
                               Vec3d* whole) {
  const int m = own_item();
  if (m >= molecules) return;
  const std::size_t first = own_frame() * size.atoms;
  make_whole(links + link_starts[m], links + link_starts[m + 1], atoms + first,
             lattices[own_frame()], whole + first);
}

__global__ void place_centres(const Vec3f* atoms, FrameSize size, const Vec3d* whole,
                              const std::int32_t* members, const std::size_t* member_starts,
                              const double* masses, Vec3f* sites) {
  const int s = own_item();
  if (s >= size.sites) return;
  const std::size_t first = own_frame() * size.atoms;
  sites[own_frame() * size.sites + s] =
      centre_of(members + member_starts[s], members + member_starts[s + 1], atoms + first,
                whole + first, masses);
}

/// Takes `size.sites` of each frame's `size.atoms` positions.
__global__ void pick(const Vec3f* from, FrameSize size, const std::int32_t* chosen, Vec3f* to) {
  const int s = own_item();
  if (s < size.sites) to[own_frame() * size.sites + s] = from[own_frame() * size.atoms + chosen[s]];
}

struct SitePosition {
  const Vec3f* all;
  const AtomRange* frames;

  __device__ bool operator()(int site, Vec3f& position) const {
    const AtomRange own = frames[own_frame()];
    if (site < own.size) position = all[own.first + site];
    return site < own.size;
  }
};

/// One thread follows a listed pair through this many frames.
inline constexpr int listed_frames = 64;

/// Bonds put millions of pairs into a few bins, where atomics would queue. But each pair keeps to a
/// bin or two from frame to frame, so its thread tallies those two in registers.
__global__ void count_listed(const Vec3f* all, int sites, const Lattice* lattices, int frames,
                             Bins bins, const SitePair* listed, int pairs, Count* counts) {
  if (own_item() >= pairs) return;
  const SitePair pair = listed[own_item()];
  Count* histogram = counts + static_cast<std::size_t>(pair.histogram) * bins.count;
  struct Tally {
    unsigned bin, count;
  };
  const auto hand_over = [&](Tally tally) {
    if (tally.count > 0 && tally.bin < static_cast<unsigned>(bins.count))
      atomicAdd(&histogram[tally.bin], Count{tally.count});
  };
  Tally latest{};
  Tally earlier{};
  const int first = static_cast<int>(blockIdx.y) * listed_frames;
  for (int f = first; f < min(first + listed_frames, frames); ++f) {
    const Vec3f* own = all + static_cast<std::size_t>(f) * sites;
    const auto bin = static_cast<unsigned>(pair_bin(own[pair.a], own[pair.b], lattices[f], bins));
    if (bin != latest.bin) {
      if (bin != earlier.bin) hand_over(earlier);
      const Tally next{bin, bin == earlier.bin ? earlier.count : 0};
      earlier = latest;
      latest = next;
    }
    ++latest.count;
  }
  hand_over(latest);
  hand_over(earlier);
}

}  // namespace gofr::backends::gpu
