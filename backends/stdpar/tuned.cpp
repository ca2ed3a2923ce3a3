// Tile and halo in parallel algorithms: consecutive elements share a task and a histogram.
#include <array>

#include "gofr/tiling/scan.hpp"
#include "packed_histogram.hpp"

namespace gofr::backends::stdpar {
namespace {

using std::execution::par_unseq;
using tiling::LocalAtom;
using tiling::ReadyTask;
using tiling::Tables;

/// With more bins than this, pairs go straight to the totals.
constexpr std::int32_t most_packed_bins = 1 << 14;
/// The room for histograms. Tasks are counted in rounds of as many as it holds.
constexpr std::int64_t words_per_round = 1 << 25;
constexpr std::int64_t tasks_per_sum = 128;

template <class Step>
void for_each_index(const Device& device, std::int64_t size, Step step) {
  std::for_each_n(par_unseq, device.indices->reserve(size), size, step);
}

// On a GPU, the elements of a task are the lanes of a warp. Nothing brings those back in step once
// some have left a loop with an atomic, so all go through every such loop alike.

/// The pair loop: a candidate against the first `atoms` of the task's tile.
template <class Count>
GOFR_HD void meet(const Tables& tables, const ReadyTask& task, const tiling::Ruler& ruler,
                  int atoms, LocalAtom candidate, Count& count) {
  // The last few may lie past the tile, and among the spare atoms.
  constexpr int together = 8;
  const LocalAtom* tile = tables.locals + task.tile.first;
  const int size = task.tile.size;
  const tiling::Reading no_pair{tables.plan.bins.count};
  for (int first = 0; first < size; first += together) {
    std::array<std::int32_t, together> bins{};
    tiling::UnsureFlags unsure;
    for (int k = 0; k < together; ++k) {
      const LocalAtom atom = tile[first + k];
      const tiling::Reading read = ruler.read_quickly(candidate.position - atom.position);
      const tiling::Reading reading = first + k < atoms ? read : no_pair;
      unsure.note(0, reading);
      bins[k] = reading.bin;
    }
    while (unsure.any()) {
      const int which = unsure.take(together).atom;
      const int bin = tables.settle(task, tiling::unsure_pair(tile[first + which], candidate));
      // Indexing with a variable would move the array out of registers.
      for (int k = 0; k < together; ++k) bins[k] = k == which ? bin : bins[k];
    }
#pragma GCC unroll 8
    for (const std::int32_t bin : bins) {
      if (bin < no_pair.bin) count(bin);
    }
  }
}

/// Calls `count(bin)` for each pair. Elements cannot exchange data, so each finds the runs for
/// itself, and takes every `lanes`th atom.
template <class Count>
GOFR_HD void walk(const Tables& tables, const ReadyTask& task, int lane, int lanes, Count count) {
  const int size = task.tile.size;
  if (size == 0) return;
  const tiling::Ruler ruler(task.bracket, tables.plan.bins);
  for (int first = 0; task.counts_own_pairs() && first < size; first += lanes) {
    const int j = first + lane < size ? first + lane : 0;
    meet(tables, task, ruler, j, tables.locals[task.tile.first + j], count);
  }
  for (std::int32_t s = 0; s < task.stretches; ++s) {
    const tiling::Stretch stretch = task.stretch(s);
    for (std::int32_t r = 0; r < stretch.runs; ++r) {
      const tiling::Run run = task.search.run(stretch, r, tables.starts);
      for (std::int32_t first = run.first; first < run.last; first += lanes) {
        const std::int32_t j = smaller(first + lane, run.last - 1);
        const LocalAtom candidate = task.sieve.local(tables.sorted[j], run.shift);
        if (lanes == 1 && !task.sieve.reaches(candidate)) continue;
        meet(tables, task, ruler, j == first + lane ? size : 0, candidate, count);
      }
    }
  }
}

class Tuned final : public tiling::TunedBackend<Device> {
 public:
  /// Tasks are as small as this allows, so that a byte holds nearly every one's fullest bin.
  explicit Tuned(const Device& device)
      : TunedBackend(device, {.tile_size = 32, .tasks = 1 << 30, .task_candidates = 1500}, 1e11) {}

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
    if (tables.plan.bins.count <= most_packed_bins)
      return count_in_rounds(tables, totals, fewest_bits_);
    for_each_index(device_, tables.task_count * lanes_,
                   [tables, totals, lanes = lanes_](std::int64_t item) {
                     walk(tables, tables.tasks[item / lanes], static_cast<int>(item % lanes), lanes,
                          [totals](std::int32_t bin) { atomic_add(totals[bin], 1); });
                   });
  }

  /// Tasks that overflow bins of so many `bits` are counted again, in wider ones.
  // NOLINTNEXTLINE(misc-no-recursion): it ends at 32 bits.
  void count_in_rounds(const Tables& tables, std::uint64_t* totals, std::uint32_t bits) {
    PackedHistogram first{nullptr, tables.plan.bins.count, bits};
    const std::int64_t per_round = words_per_round / first.size();
    for (std::int64_t done = 0; done < tables.task_count; done += per_round) {
      Tables round = tables;
      round.tasks += done;
      round.task_count = smaller(per_round, tables.task_count - done);
      first.words = words_.reserve(round.task_count * first.size());
      const std::int64_t failed = count_round(round, first, totals);
      if (4 * failed > round.task_count) fewest_bits_ = larger(fewest_bits_, 2 * bits);
      if (failed > 0) count_in_rounds(round, totals, 2 * bits);
    }
  }

  /// Adds the tasks that do not overflow to `totals`, and empties them. Returns how many are left.
  std::int64_t count_round(const Tables& tables, PackedHistogram first, std::uint64_t* totals) {
    const std::int64_t tasks = tables.task_count;
    const int lanes = lanes_;
    std::uint32_t* lost = lost_.reserve(tasks);
    std::int64_t* failed = failed_.reserve(1);
    *failed = 0;
    std::fill_n(par_unseq, first.words, tasks * first.size(), 0);
    std::fill_n(par_unseq, lost, tasks, 0);
    for_each_index(device_, tasks * lanes, [=](std::int64_t item) {
      const PackedHistogram histogram = first.of_task(item / lanes);
      std::uint32_t counted = 0;
      walk(tables, tables.tasks[item / lanes], static_cast<int>(item % lanes), lanes,
           [&](std::int32_t bin) {
             histogram.increment(bin);
             ++counted;
           });
      atomic_add(lost[item / lanes], counted);
    });
    for_each_index(device_, tasks * lanes, [=](std::int64_t item) {
      const PackedHistogram histogram = first.of_task(item / lanes);
      std::uint32_t held = 0;
      for (auto bin = static_cast<int>(item % lanes); bin < first.bins; bin += lanes) {
        held += histogram[bin];
      }
      atomic_add(lost[item / lanes], -held);
    });
    // Each element adds up one bin of a few tasks.
    const std::int64_t sums = ceil_div(tasks, tasks_per_sum);
    for_each_index(device_, sums * first.bins, [=](std::int64_t item) {
      const auto bin = static_cast<std::int32_t>(item % first.bins);
      std::uint64_t sum = 0;
      for (std::int64_t t = item / first.bins; t < tasks; t += sums) {
        sum += lost[t] == 0 ? first.of_task(t)[bin] : 0;
      }
      atomic_add(totals[bin], sum);
    });
    for_each_index(device_, tasks, [lost, failed, ready = tables.tasks](std::int64_t t) {
      if (lost[t] == 0) {
        ready[t].tile.size = 0;
      } else {
        atomic_add(*failed, 1);
      }
    });
    return *failed;
  }

  /// On a GPU a warp shares a task, so that its loads and branches agree.
  int lanes_ = device_.is_host ? 1 : 32;
  /// Grows once narrower bins have failed many tasks.
  std::uint32_t fewest_bits_ = 8;
  tiling::Buffer<std::int32_t, Heap> sums_{"the scan"};
  tiling::Buffer<std::uint32_t, Heap> words_{"the histograms"};
  /// For each task, the pairs that it counted less those that its bins hold.
  tiling::Buffer<std::uint32_t, Heap> lost_{"the checksums"};
  tiling::Buffer<std::int64_t, Heap> failed_{"a count"};
};

}  // namespace

std::unique_ptr<Backend> make_tuned(const Device& device) {
  if constexpr (!offloads) {
    if (device.counts_in_rows()) return make_tuned_for_host(device);
  }
  return std::make_unique<Tuned>(device);
}

}  // namespace gofr::backends::stdpar
