#include <numeric>
#include <stdexcept>
#include <vector>

#include "exercise.hpp"

using Count = unsigned long long;
constexpr int most_bins = 2048;
constexpr int tile_size = 64;
constexpr int slabs = 256;

// Returns how far an atom is along one axis of the cell, in 2^32 steps that wrap around.
__host__ __device__ unsigned along(gofr::Vec3d reciprocal, Vec3f atom) {
  const double cells = dot(reciprocal, gofr::vec_cast<double>(atom));
  return static_cast<unsigned>(static_cast<long long>((cells - floor(cells)) * 0x1p32));
}

__host__ __device__ int slab_of(Vec3f atom, const Lattice& lattice) {
  return along(lattice.reciprocal.a, atom) >> 24;
}

static std::vector<Vec3f> sort_by_slab(const Vec3f* atoms, int n, const Lattice& lattice) {
  std::vector<int> place(slabs);
  for (int i = 0; i < n; ++i) ++place[slab_of(atoms[i], lattice)];
  std::exclusive_scan(place.begin(), place.end(), place.begin(), 0);
  std::vector<Vec3f> sorted(n);
  for (int i = 0; i < n; ++i) sorted[place[slab_of(atoms[i], lattice)]++] = atoms[i];
  return sorted;
}

__device__ uint3 steps_of(Vec3f atom, const Lattice& lattice) {
  const auto& [a, b, c] = lattice.reciprocal;
  return {along(a, atom), along(b, atom), along(c, atom)};
}

struct Estimator {
  Vec3f a, b, c;  // These are one step along each axis, measured in bins.
  float offset;
  float margin;  // No estimate is further than this from the true place.

  __device__ Estimator(const Lattice& lattice, const Bins& bins) : offset(bins.offset) {
    const auto& [va, vb, vc] = lattice.vectors;
    a = gofr::vec_cast<float>(0x1p-32 * bins.scale * va);
    b = gofr::vec_cast<float>(0x1p-32 * bins.scale * vb);
    c = gofr::vec_cast<float>(0x1p-32 * bins.scale * vc);
    margin = 6 * 0x1p-24 * ((length(va) + length(vb) + length(vc)) * bins.scale + 1);
    // An axis that is not periodic has no steps, so then no estimate is sure.
    const auto& [ra, rb, rc] = lattice.reciprocal;
    if (length(ra) * length(rb) * length(rc) == 0) margin = 1;
  }

  // Returns the bin, or -1 if it is not sure.
  __device__ int bin(uint3 from, uint3 to) const {
    // Integers wrap around as the cell does, so their difference is the minimum image.
    const float x = static_cast<int>(to.x - from.x);
    const float y = static_cast<int>(to.y - from.y);
    const float z = static_cast<int>(to.z - from.z);
    const Vec3f d = x * a + y * b + z * c;
    const float place = sqrtf(d.x * d.x + d.y * d.y + d.z * d.z) + offset;
    const bool near_an_edge = fabsf(place - rintf(place)) <= margin;
    const bool between_images = fmaxf(fabsf(x), fmaxf(fabsf(y), fabsf(z))) >= 0x1p31F;
    return near_an_edge || between_images ? -1 : static_cast<int>(place);
  }
};

__global__ void count_tiles(const Vec3f* atoms, int n, Lattice lattice, Bins bins, Count* counts) {
  __shared__ unsigned own[most_bins];
  for (int bin = threadIdx.x; bin < bins.count; bin += blockDim.x) own[bin] = 0;
  __shared__ Vec3f tile[tile_size];
  const int first = blockIdx.x * tile_size;
  const int size = min(tile_size, n - first);
  for (int i = threadIdx.x; i < size; i += blockDim.x) tile[i] = atoms[first + i];
  __shared__ uint3 tile_steps[tile_size];
  for (int i = threadIdx.x; i < size; i += blockDim.x) tile_steps[i] = steps_of(tile[i], lattice);
  const Estimator estimator(lattice, bins);
  __syncthreads();

  // Two atoms in range are at most this many slabs apart, directly or around the cell.
  const int reach = static_cast<int>(bins.rmax * length(lattice.reciprocal.a) * slabs) + 2;
  const int gap_first = slab_of(tile[size - 1], lattice) + reach;
  const int gap_end = slab_of(tile[0], lattice) + slabs - reach;
  for (int j = first + 1 + threadIdx.x; j < n; j += blockDim.x) {
    const Vec3f partner = atoms[j];
    const int slab = slab_of(partner, lattice);
    if (slab > gap_first && slab < gap_end) continue;
    const uint3 steps = steps_of(partner, lattice);
    for (int i = 0; i < min(size, j - first); ++i) {
      int bin = estimator.bin(tile_steps[i], steps);
      if (bin < 0) bin = bin_of(tile[i], partner, lattice, bins);
      if (bin < bins.count) atomicAdd(&own[bin], 1U);
    }
  }
  __syncthreads();

  for (int bin = threadIdx.x; bin < bins.count; bin += blockDim.x) {
    if (own[bin] != 0) atomicAdd(&counts[bin], Count{own[bin]});
  }
}

static void check(cudaError_t status) {
  if (status != cudaSuccess) throw std::runtime_error(cudaGetErrorString(status));
}

void count_pairs(const Vec3f* atoms, int n, const Lattice& lattice, const Bins& bins,
                 std::uint64_t* histogram) {
  if (bins.count > most_bins) throw std::runtime_error("the kernel takes at most 2048 bins");
  Vec3f* xyz = nullptr;
  Count* counts = nullptr;
  check(cudaMalloc(&xyz, n * sizeof(Vec3f)));
  check(cudaMalloc(&counts, bins.count * sizeof(Count)));
  const std::vector<Vec3f> sorted = sort_by_slab(atoms, n, lattice);
  check(cudaMemcpy(xyz, sorted.data(), n * sizeof(Vec3f), cudaMemcpyHostToDevice));
  check(cudaMemset(counts, 0, bins.count * sizeof(Count)));

  count_tiles<<<(n + tile_size - 1) / tile_size, 256>>>(xyz, n, lattice, bins, counts);
  check(cudaGetLastError());

  check(cudaMemcpy(histogram, counts, bins.count * sizeof(Count), cudaMemcpyDeviceToHost));
  check(cudaFree(xyz));
  check(cudaFree(counts));
}
