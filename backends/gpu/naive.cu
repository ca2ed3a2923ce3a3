// The textbook GPU kernel: every pair through `pair_bin`, and one global atomic for each in range.
#include "gofr/core/pair_bin.hpp"
#include "kernels.hpp"

namespace gofr::backends::gpu {
namespace {

constexpr int naive_threads = 256;

/// A block takes one atom of group a, and its threads share the atoms of group b.
__global__ void count_all_pairs(const Vec3f* positions, AtomRange a, AtomRange b, bool same_group,
                                Lattice lattice, Bins bins, Part part, Count* histogram) {
  const int i = static_cast<int>(blockIdx.x) * part.count + part.index;
  const Vec3f atom = positions[a.first + i];
  for (int j = (same_group ? i + 1 : 0) + static_cast<int>(threadIdx.x); j < b.size;
       j += naive_threads) {
    const int bin = pair_bin(atom, positions[b.first + j], lattice, bins);
    if (bin < bins.count) atomicAdd(&histogram[bin], Count{1});
  }
}

}  // namespace

NaiveKernel::NaiveKernel(const Device& device, const BackendOptions& /*options*/) {
  device.load(reinterpret_cast<const void*>(count_all_pairs));
}

void NaiveKernel::reserve(const Batch& batch) {
  if (!batch.on_device) positions_.reserve(batch.positions.size());
}

void NaiveKernel::enqueue(const Batch& batch, Count* counts, const Stream& stream) {
  const Vec3f* positions =
      batch.on_device ? batch.positions.data() : positions_.upload(batch.positions, stream);
  for (std::size_t f = 0; f < batch.frames.size(); ++f) {
    for (std::size_t p = 0; p < batch.pairs.size(); ++p) {
      const auto [group_a, group_b] = batch.pairs[p];
      const AtomRange a = batch.range(f, group_a);
      const int blocks = ceil_div(a.size - batch.part.index, batch.part.count);
      if (blocks <= 0) continue;
      launch(count_all_pairs, blocks, naive_threads, 0, stream, positions, a,
             batch.range(f, group_b), group_a == group_b, batch.frames[f].lattice, batch.bins,
             batch.part, counts + p * batch.bins.count);
    }
  }
}

}  // namespace gofr::backends::gpu
