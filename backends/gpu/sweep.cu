// The tuned GPU kernel: one block for each multiprocessor, whose warps take tasks until none is
// left.
#include <algorithm>

#include "gofr/core/error.hpp"
#include "kernels.hpp"
#include "tile_counter.cuh"

namespace gofr::backends::gpu {
namespace {

// This many threads have 80 registers each. With more, the kernel spills and is no faster.
constexpr int max_threads = 768;

// One copy of a bin for each bank of shared memory ends all conflicts.
constexpr int max_copies = 32;

/// A block counts one group pair at a time, since it has one histogram. Blocks start on different
/// pairs, and move on to the next when theirs has no tasks left.
template <bool MaySqueeze, bool Bundled>
__global__ __launch_bounds__(max_threads, 1) void sweep(SweepInput input, int pairs,
                                                        const std::int64_t* pair_tasks,
                                                        Count* tasks_taken, Count* counts) {
  extern __shared__ WarpMemory<warp::size> warp_memory[];
  const int bins = Bundled ? input.wide.bins() : input.plan.bins.count;
  const SharedHistogram histogram(reinterpret_cast<int*>(warp_memory + blockDim.x / warp::size),
                                  bins, input.copies);
  histogram.clear();
  // The shuffle shows the compiler that all lanes have the same memory, and so branch together.
  auto& memory = warp_memory[warp::from_first_lane(threadIdx.x / warp::size)];

  for (int turn = 0; turn < pairs; ++turn) {
    const int pair = static_cast<int>((blockIdx.x + turn) % pairs);
    const auto tasks = static_cast<Count>(pair_tasks[pair + 1] - pair_tasks[pair]);
    if (!__syncthreads_or(threadIdx.x == 0 && atomicAdd(&tasks_taken[pair], Count{0}) < tasks))
      continue;

    Count* totals = counts + static_cast<std::size_t>(pair) * bins;
    TileCounter<MaySqueeze, Bundled> counter(input, memory, histogram, totals);
    for (;;) {
      const bool first_lane = lane() == 0;
      const Count taken =
          warp::from_first_lane(first_lane ? atomicAdd(&tasks_taken[pair], Count{1}) : 0);
      if (taken >= tasks) break;
      const tiling::Task task = input.plan.task(pair_tasks[pair] + taken, input.starts);
      if (task.tile.size > 0) counter.count(task);
    }
    __syncthreads();
    if (input.copies > 0) histogram.flush(totals, threadIdx.x, blockDim.x);
  }
}

auto sweep_for(bool squeezed, bool bundled) {
  if (bundled) return squeezed ? sweep<true, true> : sweep<false, true>;
  return squeezed ? sweep<true, false> : sweep<false, false>;
}

struct BlockShape {
  int warps;
  int copies;
  std::size_t shared_bytes;
};

/// Shares out a block's shared memory: first one histogram, then warps, then more copies.
BlockShape shape_block(std::size_t budget, int warp_size, int bins) {
  // With fewer warps than this, float64 and global atomics are the faster way.
  constexpr int fewest_warps = 2;
  const std::size_t per_warp = warp_size == 64 ? sizeof(WarpMemory<64>) : sizeof(WarpMemory<32>);
  if (budget < per_warp) throw Error("the GPU has too little shared memory for the tuned kernel");
  int copies = SharedHistogram::bytes(bins, 1) + fewest_warps * per_warp <= budget ? 1 : 0;
  const auto warps = static_cast<int>(std::min<std::size_t>(
      max_threads / warp_size, (budget - SharedHistogram::bytes(bins, copies)) / per_warp));
  const auto bytes = [&](int c) { return warps * per_warp + SharedHistogram::bytes(bins, c); };
  while (copies > 0 && copies < max_copies && bytes(2 * copies) <= budget) copies *= 2;
  return {warps, copies, bytes(copies)};
}

tiling::Tuning tuning_for(const Batch& batch, const Device& device) {
  // With few neighbours, a smaller tile's better share of pairs in range outweighs its staging.
  return {.tile_size = tiling::typical_neighbours(batch) < 10'000 ? 32 : max_tile_size,
          .tasks = 16L * device.multiprocessors * max_threads / device.warp_size};
}

}  // namespace

TunedKernel::TunedKernel(const Device& device, const BackendOptions& options)
    : device_(device), sorter_(device) {
  for (const auto variant : {sweep_for(false, false), sweep_for(true, false),
                             sweep_for(false, true), sweep_for(true, true)}) {
    const auto* kernel = reinterpret_cast<const void*>(variant);
    const int most = device.shared_bytes - static_cast<int>(device.load(kernel).sharedSizeBytes);
    check(rt::allow_shared_memory(kernel, most), "asking for shared memory");
    shared_bytes_ = std::min<std::size_t>(most, options.scratch_limit);
  }
}

Batch TunedKernel::plan(const Batch& batch) {
  // The rest is for the warps.
  const Batch swept = bundles_.make(batch, shared_bytes_ * 2 / 5);
  plan_.make(swept, tuning_for(swept, device_));
  return swept;
}

void TunedKernel::reserve(const Batch& batch) {
  plan(batch);
  if (!batch.on_device) positions_.reserve(plan_.positions().size());
  frames_.reserve(plan_.frames().size());
  grids_.reserve(plan_.grids().size());
  squeezes_.reserve(plan_.squeezes().size());
  sweeps_.reserve(plan_.sweeps().size());
  pair_tasks_.reserve(plan_.pair_tasks().size());
  tasks_taken_.reserve(batch.pairs.size());
  sorter_.reserve(plan_);
}

void TunedKernel::enqueue(const Batch& batch, Count* counts, const Stream& stream) {
  const std::size_t pairs = plan(batch).pairs.size();
  if (plan_.tasks() == 0) return;
  // The tables go first: they are not pinned, so their copies wait for whatever is before them.
  tiling::PlanView view = plan_.view();
  view.frames = frames_.upload(plan_.frames(), stream);
  plan_.point_grids_at(squeezes_.upload(plan_.squeezes(), stream));
  view.grids = grids_.upload(plan_.grids(), stream);
  view.sweeps = sweeps_.upload(plan_.sweeps(), stream);
  const std::int64_t* pair_tasks = pair_tasks_.upload(plan_.pair_tasks(), stream);
  Count* tasks_taken = tasks_taken_.zeroed(pairs, stream);
  const bool bundled = bundles_.active();
  Count* totals = bundled ? bundles_.upload(batch, stream) : counts;
  const Vec3f* positions =
      batch.on_device ? plan_.positions().data() : positions_.upload(plan_.positions(), stream);
  sorter_.enqueue(plan_, view, positions, stream);
  if (bundled) {
    const auto first = static_cast<std::int32_t>(plan_.positions().data() - batch.positions.data());
    bundles_.label(batch, sorter_.atoms(), first, stream);
  }

  const int bins = bundled ? bundles_.shape().bins() : batch.bins.count;
  const BlockShape block = shape_block(shared_bytes_, device_.warp_size, bins);
  const auto blocks =
      static_cast<int>(std::min<std::int64_t>(device_.multiprocessors, plan_.tasks()));
  const bool squeezed = !plan_.squeezes().empty();
  launch(sweep_for(squeezed, bundled), blocks, block.warps * device_.warp_size, block.shared_bytes,
         stream,
         SweepInput{view, positions, sorter_.atoms(), sorter_.starts(), block.copies,
                    bundles_.shape()},
         static_cast<int>(pairs), pair_tasks, tasks_taken, totals);
  if (bundled) bundles_.unbundle(batch, counts, stream);
}

}  // namespace gofr::backends::gpu
