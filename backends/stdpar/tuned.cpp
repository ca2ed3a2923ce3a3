// Tile and halo in parallel algorithms: consecutive elements share a task and a histogram.
#include <array>

#include "byte_histogram.hpp"

namespace gofr::backends::stdpar {
namespace {

using std::execution::par_unseq;
using tiling::LocalAtom;
using tiling::ReadyTask;
using tiling::Tables;

constexpr int copies_per_sum = 128;

void sort_atoms(Tables tables, const std::int64_t* indices) {
  std::fill_n(par_unseq, tables.sizes, tables.layers + 1, 0);
  std::for_each_n(par_unseq, indices, tables.atoms, [=](std::int64_t i) {
    const std::int32_t layer = tables.locate(static_cast<std::int32_t>(i));
    if (layer >= 0) atomic_add(tables.sizes[layer], 1);
  });
  std::exclusive_scan(par_unseq, tables.sizes, tables.sizes + tables.layers + 1, tables.starts, 0);
  std::for_each_n(par_unseq, indices, tables.atoms, [=](std::int64_t i) {
    const auto [position, layer] = tables.locations[i];
    if (layer < 0) return;
    const std::int32_t rank = atomic_add(tables.sizes[layer], -1) - 1;
    tables.sorted[tables.starts[layer] + rank] = {position, static_cast<std::int32_t>(i)};
  });
}

// On a GPU, the elements of a task are the lanes of a warp. Nothing brings those back in step once
// some have left a loop with an atomic, so all go through every such loop alike.

/// The pair loop: a candidate against the first `atoms` of the task's tile.
GOFR_HD void meet(const Tables& tables, const ReadyTask& task, int atoms, LocalAtom candidate,
                  const ByteHistogram& histogram) {
  // An atomic takes hundreds of cycles to answer, so an element keeps several under way.
  constexpr int together = 4;
  const LocalAtom* tile = tables.locals + task.tile.first;
  const int size = task.tile.size;
  const tiling::Ruler ruler(task.bracket, tables.plan.bins);
  const tiling::Reading no_pair{histogram.bins};
  for (int first = 0; first < size; first += together) {
    std::array<std::int32_t, together> bins{};
    tiling::UnsureFlags unsure;
    for (int k = 0; k < together; ++k) {
      const LocalAtom atom = tile[smaller(first + k, size - 1)];
      const auto reading =
          first + k < atoms ? ruler.read_quickly(candidate.position - atom.position) : no_pair;
      unsure.note(0, reading);
      bins[k] = reading.bin;
    }
    while (unsure.any()) {
      const int which = unsure.take(together).atom;
      const int bin = tables.settle(task, tiling::unsure_pair(tile[first + which], candidate));
      // Indexing with a variable would move the array out of registers.
      for (int k = 0; k < together; ++k) bins[k] = k == which ? bin : bins[k];
    }
    histogram.add(bins);
  }
}

/// Elements cannot exchange data, so each finds the runs for itself, and takes every `lanes`th
/// atom.
GOFR_HD void walk(const Tables& tables, const ReadyTask& task, int lane, int lanes,
                  const ByteHistogram& histogram) {
  const int size = task.tile.size;
  for (int first = 0; task.counts_own_pairs() && first < size; first += lanes) {
    const int j = first + lane < size ? first + lane : 0;
    meet(tables, task, j, tables.locals[task.tile.first + j], histogram);
  }
  for (std::int32_t s = 0; s < task.stretches; ++s) {
    const tiling::Stretch stretch = task.stretch(s);
    for (std::int32_t r = 0; r < stretch.runs; ++r) {
      const tiling::Run run = task.search.run(stretch, r, tables.starts);
      for (std::int32_t first = run.first; first < run.last; first += lanes) {
        const std::int32_t j = smaller(first + lane, run.last - 1);
        const LocalAtom candidate = task.sieve.local(tables.sorted[j], run.shift);
        if (lanes == 1 && !task.sieve.reaches(candidate)) continue;
        meet(tables, task, j == first + lane ? size : 0, candidate, histogram);
      }
    }
  }
}

void count_tasks(Tables tables, const std::int64_t* indices, int lanes, ByteHistogram first,
                 int copies) {
  std::fill_n(par_unseq, first.words, copies * ByteHistogram::words_for(first.bins), 0);
  std::for_each_n(par_unseq, indices, tables.task_count * lanes, [=](std::int64_t item) {
    const std::int64_t t = item / lanes;
    walk(tables, tables.tasks[t], static_cast<int>(item % lanes), lanes,
         first.copy(static_cast<int>(t % copies)));
  });
  // Each element adds up one bin of a few copies.
  const int sums = ceil_div(copies, copies_per_sum);
  std::for_each_n(par_unseq, indices, sums * first.bins, [=](std::int64_t item) {
    const auto bin = static_cast<std::int32_t>(item % first.bins);
    std::uint64_t sum = 0;
    for (auto c = static_cast<int>(item / first.bins); c < copies; c += sums)
      sum += first.copy(c)[bin];
    atomic_add(first.totals[bin], sum);
  });
}

class Tuned final : public tiling::TunedBackend<Device> {
 public:
  explicit Tuned(const Device& device) : TunedBackend(device, 30'000, 1e11) {}

 private:
  void sort(const Tables& tables) override { sort_atoms(tables, indices(tables)); }

  void sweep(const Tables& tables, std::uint64_t* totals) override {
    std::for_each_n(par_unseq, indices(tables), tables.task_count,
                    [tables](std::int64_t t) { tables.prepare(t); });
    const std::int32_t bins = tables.plan.bins.count;
    const int copies = copies_for(bins);
    std::uint32_t* words = words_.reserve(copies * ByteHistogram::words_for(bins));
    count_tasks(tables, indices(tables), lanes(), {words, totals, bins}, copies);
  }

  /// On a GPU a warp shares a task, so that its loads and branches agree.
  [[nodiscard]] int lanes() const { return device_.is_host ? 1 : 32; }

  /// About one for each warp or core at work. Together they stay in a GPU's L2 cache.
  [[nodiscard]] int copies_for(std::int32_t bins) const {
    return clamped((1 << 21) / ByteHistogram::words_for(bins), 1, device_.is_host ? 256 : 4096);
  }

  /// Enough for every loop over these tables.
  const std::int64_t* indices(const Tables& tables) {
    const std::int32_t bins = tables.plan.bins.count;
    const int sums = ceil_div(copies_for(bins), copies_per_sum) * bins;
    return device_.indices->reserve(
        std::max<std::int64_t>({tables.atoms, tables.task_count * lanes(), sums}));
  }

  tiling::Buffer<std::uint32_t, Heap> words_{"the histograms"};
};

}  // namespace

std::unique_ptr<Backend> make_tuned(const Device& device) {
  if constexpr (!offloads) {
    if (device.counts_in_rows()) return make_tuned_for_host(device);
  }
  return std::make_unique<Tuned>(device);
}

}  // namespace gofr::backends::stdpar
