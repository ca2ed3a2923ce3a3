// Builds the cell list on the device by a counting sort: count the atoms of each layer, sum the
// counts, and place the atoms.
#include "kernels.hpp"

namespace gofr::backends::gpu {
namespace {

using tiling::SortedAtom;

constexpr int threads = 256;
constexpr int layers_per_thread = 16;
constexpr int chunk_size = threads * layers_per_thread;
constexpr std::int32_t unused = -1;

__device__ int global_thread() {
  return static_cast<int>(blockIdx.x * threads + threadIdx.x);
}

/// Until an atom is placed, its `source` holds its layer. Its rank is its turn within that layer.
__global__ void count_layers(tiling::PlanView plan, const Vec3f* positions, int atoms,
                             SortedAtom* keyed, std::int32_t* ranks, std::int32_t* counts) {
  const int i = global_thread();
  if (i >= atoms) return;
  SortedAtom atom{{}, unused};
  if (const tiling::Grid* grid = plan.grid_of(i)) {
    atom.position = tiling::quantise(positions[i], plan.frames[grid->frame].brick);
    atom.source = tiling::layer_of(atom.position, *grid);
    ranks[i] = atomicAdd(&counts[atom.source], 1);
  }
  keyed[i] = atom;
}

/// Returns the sum of `value` over this thread and all before it in the block.
__device__ int running_sum(int value) {
  __shared__ int sums[threads];
  const int t = static_cast<int>(threadIdx.x);
  for (int step = 1; step < threads; step *= 2) {
    sums[t] = value;
    __syncthreads();
    if (t >= step) value += sums[t - step];
    __syncthreads();
  }
  return value;
}

__global__ void sum_chunks(const std::int32_t* counts, std::int32_t* chunk_sums) {
  int sum = 0;
  for (int k = 0; k < layers_per_thread; ++k) {
    sum += counts[blockIdx.x * chunk_size + k * threads + threadIdx.x];
  }
  sum = running_sum(sum);
  if (threadIdx.x == threads - 1) chunk_sums[blockIdx.x] = sum;
}

/// Turns counts into starts. Each block adds up the earlier chunks for itself: there are few.
__global__ void scan_chunks(std::int32_t* counts, const std::int32_t* chunk_sums) {
  __shared__ int chunk_start;
  int earlier = 0;
  for (unsigned c = threadIdx.x; c < blockIdx.x; c += threads) earlier += chunk_sums[c];
  earlier = running_sum(earlier);
  if (threadIdx.x == threads - 1) chunk_start = earlier;

  std::int32_t* own = counts + global_thread() * layers_per_thread;
  int values[layers_per_thread];
  int sum = 0;
  for (int k = 0; k < layers_per_thread; ++k) sum += values[k] = own[k];
  int start = running_sum(sum) - sum;
  start += chunk_start;
  for (int k = 0; k < layers_per_thread; ++k) {
    own[k] = start;
    start += values[k];
  }
}

__global__ void place_atoms(const SortedAtom* keyed, const std::int32_t* ranks, int atoms,
                            const std::int32_t* starts, SortedAtom* sorted) {
  const int i = global_thread();
  if (i >= atoms) return;
  const SortedAtom atom = keyed[i];
  if (atom.source != unused) sorted[starts[atom.source] + ranks[i]] = {atom.position, i};
}

int chunks_of(const tiling::Plan& plan) {
  return ceil_div(plan.layers() + 1, chunk_size);
}

}  // namespace

Sorter::Sorter(const Device& device) {
  device.load(reinterpret_cast<const void*>(count_layers));
  device.load(reinterpret_cast<const void*>(sum_chunks));
  device.load(reinterpret_cast<const void*>(scan_chunks));
  device.load(reinterpret_cast<const void*>(place_atoms));
}

void Sorter::reserve(const tiling::Plan& plan) {
  const std::size_t atoms = plan.positions().size();
  keyed_.reserve(atoms);
  ranks_.reserve(atoms);
  sorted_.reserve(atoms + spare_atoms);
  starts_.reserve(std::size_t{chunk_size} * chunks_of(plan));
  chunk_sums_.reserve(chunks_of(plan));
}

void Sorter::enqueue(const tiling::Plan& plan, const tiling::PlanView& view, const Vec3f* positions,
                     const Stream& stream) {
  reserve(plan);
  const auto atoms = static_cast<int>(plan.positions().size());
  const int blocks = ceil_div(atoms, threads);
  const int chunks = chunks_of(plan);
  std::int32_t* starts = starts_.zeroed(std::size_t{chunk_size} * chunks, stream);
  launch(count_layers, blocks, threads, 0, stream, view, positions, atoms, keyed_.data(),
         ranks_.data(), starts);
  launch(sum_chunks, chunks, threads, 0, stream, starts, chunk_sums_.data());
  launch(scan_chunks, chunks, threads, 0, stream, starts, chunk_sums_.data());
  launch(place_atoms, blocks, threads, 0, stream, keyed_.data(), ranks_.data(), atoms, starts,
         sorted_.data());
}

}  // namespace gofr::backends::gpu
