// Builds the cell list on the device by a counting sort: count the atoms of each layer, sum the
// counts, and place the atoms.
#include "kernels.hpp"

namespace gofr::backends::gpu {
namespace {

using tiling::SortedAtom;

constexpr int threads = 256;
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

__global__ void place_atoms(const SortedAtom* keyed, const std::int32_t* ranks, int atoms,
                            const std::int32_t* starts, SortedAtom* sorted) {
  const int i = global_thread();
  if (i >= atoms) return;
  const SortedAtom atom = keyed[i];
  if (atom.source != unused) sorted[starts[atom.source] + ranks[i]] = {atom.position, i};
}

}  // namespace

Sorter::Sorter(const Device& device) {
  device.load(reinterpret_cast<const void*>(count_layers));
  PrefixSum::load(device);
  device.load(reinterpret_cast<const void*>(place_atoms));
}

void Sorter::reserve(const tiling::Plan& plan) {
  const std::size_t atoms = plan.positions().size();
  keyed_.reserve(atoms);
  ranks_.reserve(atoms);
  sorted_.reserve(atoms + spare_atoms);
  starts_.reserve(plan.layers());
}

void Sorter::enqueue(const tiling::Plan& plan, const tiling::PlanView& view, const Vec3f* positions,
                     const Stream& stream) {
  reserve(plan);
  const auto atoms = static_cast<int>(plan.positions().size());
  const int blocks = ceil_div(atoms, threads);
  std::int32_t* starts = starts_.zeroed(plan.layers(), stream);
  launch(count_layers, blocks, threads, 0, stream, view, positions, atoms, keyed_.data(),
         ranks_.data(), starts);
  starts_.add_up(stream);
  launch(place_atoms, blocks, threads, 0, stream, keyed_.data(), ranks_.data(), atoms, starts,
         sorted_.data());
}

}  // namespace gofr::backends::gpu
