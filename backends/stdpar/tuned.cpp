// Tile and halo in parallel algorithms: consecutive elements share a task.
#include <array>

#include "gofr/tiling/scan.hpp"
#include "joint_histogram.hpp"

namespace gofr::backends::stdpar {
namespace {

using std::execution::par_unseq;
using tiling::LocalAtom;
using tiling::ReadyTask;
using tiling::Tables;

/// The joint histogram's room: 32 MB fit a large L2 cache. With few tasks it has less, since it
/// must be cleared and summed.
constexpr std::int64_t most_counters = 1 << 22;
constexpr std::int64_t counters_per_task = 512;
constexpr std::uint32_t counters_per_sum = 128;

template <class Step>
void for_each_index(const Device& device, std::int64_t size, Step step) {
  std::for_each_n(par_unseq, device.indices->reserve(size), size, step);
}

// On a GPU, the elements of a task are the lanes of a warp. Nothing brings those back in step once
// some have left a loop with an atomic, so all go through every such loop alike.

/// The pair loop: a candidate against the first `atoms` of the task's tile.
GOFR_HD void meet(const Tables& tables, const ReadyTask& task,
                  const tiling::FixedPointBinner& binner, int atoms, LocalAtom candidate,
                  Tally& tally) {
  // The last few may lie past the tile, and among the spare atoms.
  constexpr int together = 8;
  const LocalAtom* tile = tables.locals + task.tile.first;
  const int size = task.tile.size;
  const tiling::BinEstimate no_pair{tables.plan.bins.count};
  for (int first = 0; first < size; first += together) {
    std::array<std::int32_t, together> bins{};
    tiling::UnsureFlags unsure;
    for (int k = 0; k < together; ++k) {
      const LocalAtom atom = tile[first + k];
      const tiling::BinEstimate read = binner.read_quickly(candidate.position - atom.position);
      const tiling::BinEstimate estimate = first + k < atoms ? read : no_pair;
      unsure.note(0, estimate);
      bins[k] = estimate.bin;
    }
    while (unsure.any()) {
      const int which = unsure.take(together).atom;
      const int bin = tables.settle(task, tiling::unsure_pair(tile[first + which], candidate));
      // Indexing with a variable would move the array out of registers.
      for (int k = 0; k < together; ++k) bins[k] = k == which ? bin : bins[k];
    }
#pragma GCC unroll 8
    for (const std::int32_t bin : bins) {
      if (bin < no_pair.bin) tally.add(bin);
    }
  }
}

/// Counts a lane's pairs. Elements cannot exchange data, so each finds the runs for
/// itself, and takes every `lanes`th atom.
GOFR_HD void walk(const Tables& tables, const ReadyTask& task, int lane, int lanes, Tally& tally) {
  const int size = task.tile.size;
  if (size == 0) return;
  const tiling::FixedPointBinner binner(task.bracket, tables.plan.bins);
  for (int first = 0; task.counts_own_pairs() && first < size; first += lanes) {
    const int j = first + lane < size ? first + lane : 0;
    meet(tables, task, binner, j, tables.locals[task.tile.first + j], tally);
  }
  for (std::int32_t s = 0; s < task.stretches; ++s) {
    const tiling::Stretch stretch = task.stretch(s);
    for (std::int32_t r = 0; r < stretch.runs; ++r) {
      const tiling::Run run = task.search.run(stretch, r, tables.starts);
      for (std::int32_t first = run.first; first < run.last; first += lanes) {
        const std::int32_t j = smaller(first + lane, run.last - 1);
        const LocalAtom candidate = task.filter.local(tables.sorted[j], run.shift);
        if (lanes == 1 && !task.filter.reaches(candidate)) continue;
        meet(tables, task, binner, j == first + lane ? size : 0, candidate, tally);
      }
    }
  }
}

class Tuned final : public tiling::TunedBackend<Device> {
 public:
  explicit Tuned(const Device& device)
      : TunedBackend(device, {.tile_size = 32, .tasks = 1 << 30, .task_candidates = 4000}, 1e11) {}

 private:
  void sort(const Tables& tables) override {
    std::fill_n(par_unseq, tables.sizes, tables.layers + 1, 0);
    for_each_index(device_, tables.atoms, [tables](std::int64_t i) {
      const std::int32_t layer = tables.locate(static_cast<std::int32_t>(i));
      if (layer >= 0) atomic_add(tables.sizes[layer], 1);
    });
    // AdaptiveCpp runs `std::exclusive_scan` on the host, which would fetch the layers from the
    // GPU.
    const tiling::Scan scan(tables.sizes, tables.starts, tables.layers + 1, sums_);
    for (int step = 0; step < tiling::scan_steps; ++step) {
      for_each_index(device_, scan.width(step), [scan, step](std::int64_t k) {
        scan.step(step, static_cast<std::int32_t>(k));
      });
    }
    for_each_index(device_, tables.atoms, [tables](std::int64_t i) {
      const auto [position, layer] = tables.locations[i];
      if (layer < 0) return;
      const std::int32_t rank = atomic_add(tables.sizes[layer], -1) - 1;
      tables.sorted[tables.starts[layer] + rank] = {position, static_cast<std::int32_t>(i)};
    });
  }

  void sweep(const Tables& tables, std::uint64_t* totals) override {
    for_each_index(device_, tables.task_count, [tables](std::int64_t t) { tables.prepare(t); });
    const std::int32_t bins = tables.plan.bins.count;
    JointHistogram histogram(bins, smaller(most_counters, counters_per_task * tables.task_count));
    histogram.counters = counters_.reserve(histogram.size());
    std::fill_n(par_unseq, histogram.counters, histogram.size(), 0);
    for_each_index(device_, tables.task_count * lanes_, [=, lanes = lanes_](std::int64_t item) {
      Tally tally(histogram, item / lanes);
      walk(tables, tables.tasks[item / lanes], static_cast<int>(item % lanes), lanes, tally);
      tally.finish();
    });

    const auto terms = static_cast<std::uint32_t>(histogram.size() / histogram.base);
    const std::int64_t sums = ceil_div(terms, counters_per_sum);
    for_each_index(device_, sums * bins, [=](std::int64_t item) {
      const auto bin = static_cast<std::uint32_t>(item % bins);
      const auto first = static_cast<std::uint32_t>(item / bins) * counters_per_sum;
      const std::uint32_t last = smaller(first + counters_per_sum, terms);
      std::uint64_t total = 0;
      for (std::uint32_t weight = 1; weight < histogram.numbers; weight *= histogram.base) {
        total += histogram.sum(weight, bin, first, last);
      }
      atomic_add(totals[bin], total);
    });
  }

  /// On a GPU a warp shares a task, so that its loads and branches agree.
  int lanes_ = device_.is_host ? 1 : 32;
  tiling::Buffer<std::int32_t, Heap> sums_{"the scan"};
  tiling::Buffer<std::uint64_t, Heap> counters_{"the joint histogram"};
};

}  // namespace

std::unique_ptr<Backend> make_tuned(const Device& device) {
  if constexpr (!offloads) {
    if (device.counts_in_rows()) return make_tuned_for_host(device);
  }
  return std::make_unique<Tuned>(device);
}

}  // namespace gofr::backends::stdpar
