// Each kernel here adds one technique to the one before it. All put every pair through `pair_bin`.
#include "gofr/core/error.hpp"
#include "gofr/core/pair_bin.hpp"
#include "gpu_backend.hpp"
#include "techniques.hpp"

namespace gofr {
namespace {

using backends::gpu::Count;

constexpr int threads = 256;
constexpr int most_bins = 4096;

/// One group against itself. Block (i, f) takes row i of frame f, or a tile of such rows.
struct Work {
  const Vec3f* positions;
  const AtomRange* ranges;
  const Lattice* lattices;
  Bins bins;
  Part part;
  Count* counts;
};

struct Frame {
  __device__ explicit Frame(const Work& work)
      : atoms(work.positions + work.ranges[blockIdx.y].first),
        size(work.ranges[blockIdx.y].size),
        lattice(work.lattices[blockIdx.y]),
        row(static_cast<int>(blockIdx.x) * work.part.count + work.part.index) {}

  const Vec3f* atoms;
  int size;
  Lattice lattice;
  int row;
};

/// Counts in shared memory, and adds to the global counts when it ends.
class BlockHistogram {
 public:
  __device__ explicit BlockHistogram(const Work& work) : work_(work) {
    for (int k = threadIdx.x; k <= work.bins.count; k += threads) bins()[k] = 0;
    __syncthreads();
  }

  __device__ ~BlockHistogram() {
    __syncthreads();
    for (int k = threadIdx.x; k < work_.bins.count; k += threads) {
      if (bins()[k] != 0) atomicAdd(&work_.counts[k], Count{bins()[k]});
    }
  }

  __device__ void add(int bin) { atomicAdd(&bins()[bin], 1U); }

 private:
  __device__ static unsigned* bins() {
    __shared__ unsigned shared[most_bins + 1];
    return shared;
  }

  const Work& work_;
};

/// Each thread takes its own stretch of the row, so a warp's loads are far apart.
template <class Add>
__device__ void walk_scattered(const Work& work, Add add) {
  const Frame frame(work);
  const int share = ceil_div(frame.size - frame.row, threads);
  const int first = frame.row + 1 + static_cast<int>(threadIdx.x) * share;
  for (int j = first; j < min(first + share, frame.size); ++j) {
    add(pair_bin(frame.atoms[frame.row], frame.atoms[j], frame.lattice, work.bins));
  }
}

/// Neighbouring threads load neighbouring atoms.
template <class Add>
__device__ void walk_coalesced(const Work& work, Add add) {
  const Frame frame(work);
  for (int j = frame.row + 1 + static_cast<int>(threadIdx.x); j < frame.size; j += threads) {
    add(pair_bin(frame.atoms[frame.row], frame.atoms[j], frame.lattice, work.bins));
  }
}

__global__ void one_atomic_a_pair(Work work) {
  walk_scattered(work, [&](int bin) {
    if (bin < work.bins.count) atomicAdd(&work.counts[bin], Count{1});
  });
}

__global__ void coalesced_loads(Work work) {
  walk_coalesced(work, [&](int bin) {
    if (bin < work.bins.count) atomicAdd(&work.counts[bin], Count{1});
  });
}

__global__ void private_scattered(Work work) {
  BlockHistogram histogram(work);
  walk_scattered(work, [&](int bin) { histogram.add(bin); });
}

__global__ void private_histograms(Work work) {
  BlockHistogram histogram(work);
  walk_coalesced(work, [&](int bin) { histogram.add(bin); });
}

constexpr int tile_size = 64;

/// A block keeps a tile of rows in shared memory, already as float64. Each load and conversion of
/// another atom then serves the whole tile, and the histogram is flushed that much less often.
__global__ void tiles(Work work) {
  __shared__ Vec3d tile[tile_size];
  const Frame frame(work);
  const int first = frame.row * tile_size;
  if (threadIdx.x < tile_size && first + static_cast<int>(threadIdx.x) < frame.size) {
    tile[threadIdx.x] = vec_cast<double>(frame.atoms[first + threadIdx.x]);
  }
  BlockHistogram histogram(work);
  for (int j = first + 1 + static_cast<int>(threadIdx.x); j < frame.size; j += threads) {
    const Vec3d other = vec_cast<double>(frame.atoms[j]);
    for (int i = 0; i < min(tile_size, j - first); ++i) {
      histogram.add(widened_pair_bin(tile[i], other, frame.lattice, work.bins));
    }
  }
}

template <void (*Function)(Work), int RowsPerBlock>
class Step {
 public:
  static constexpr double rough_rate = 1e11;

  Step(const backends::gpu::Device& /*device*/, const BackendOptions& /*options*/) {}

  void reserve(const Batch& batch) { positions_.reserve(batch.positions.size()); }

  void enqueue(const Batch& batch, Count* counts, const backends::gpu::Stream& stream) {
    if (batch.groups != 1 || batch.bins.count > most_bins)
      throw Error("the steps do not take this deck");
    std::vector<Lattice> lattices;
    for (const FrameShape& frame : batch.frames) lattices.push_back(frame.lattice);
    const Work work{positions_.upload(batch.positions, stream),
                    ranges_.upload(batch.ranges, stream),
                    lattices_.upload(lattices, stream),
                    batch.bins,
                    batch.part,
                    counts};
    const dim3 blocks(ceil_div(batch.ranges.front().size, RowsPerBlock * batch.part.count),
                      batch.frames.size());
    backends::gpu::launch(Function, blocks, threads, 0, stream, work);
  }

 private:
  backends::gpu::DeviceArray<Vec3f> positions_{"the positions"};
  backends::gpu::DeviceArray<AtomRange> ranges_{"the ranges"};
  backends::gpu::DeviceArray<Lattice> lattices_{"the cells"};
};

template <void (*Function)(Work), int RowsPerBlock = 1>
BackendEntry step(std::string_view name) {
  return {
      name,
      {},
      true,
      4,
      backends::gpu::device_names,
      [](const BackendOptions& options) -> std::unique_ptr<Backend> {
        return std::make_unique<backends::gpu::GpuBackend<Step<Function, RowsPerBlock>>>(options);
      }};
}

}  // namespace

std::vector<BackendEntry> technique_steps() {
  return {step<one_atomic_a_pair>("one-atomic-a-pair"), step<coalesced_loads>("coalesced-loads"),
          step<private_scattered>("private-scattered"),
          step<private_histograms>("private-histograms"), step<tiles, tile_size>("tiles")};
}

}  // namespace gofr
