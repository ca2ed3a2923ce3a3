// Tile and halo in OpenACC: vector lanes share a task, and count into one of many histograms.
//
// GCC copies a gang's whole stack frame whenever its lanes fork, and a gang-private array is part
// of that frame. So the private histograms are in global memory.
#include "device.hpp"

namespace gofr::backends::openacc {
namespace {

using tiling::Tables;

void size_layers(Tables tables) {
#pragma acc parallel loop gang worker vector copyin(tables)
  for (std::int32_t s = 0; s <= tables.layers; ++s) tables.sizes[s] = 0;

#pragma acc parallel loop gang worker vector copyin(tables)
  for (std::int32_t i = 0; i < tables.atoms; ++i) {
    const std::int32_t layer = tables.locate(i).layer;
    if (layer >= 0) {
#pragma acc atomic update
      tables.sizes[layer] += 1;
    }
  }
}

/// OpenACC has no scan. A gang sums each chunk by reduction; then a lane scans each chunk.
void scan_layers(const std::int32_t* sizes, std::int32_t* starts, std::int32_t size,
                 tiling::Buffer<std::int32_t, Device>& chunk_sums) {
  const auto chunk = larger(256, static_cast<std::int32_t>(std::sqrt(size) / 4));
  const std::int32_t chunks = ceil_div(size, chunk);
  std::int32_t* sums = chunk_sums.reserve(chunks);
#pragma acc parallel loop gang deviceptr(sizes, sums)
  for (std::int32_t c = 0; c < chunks; ++c) {
    const std::int32_t end = smaller((c + 1) * chunk, size);
    std::int32_t sum = 0;
#pragma acc loop vector reduction(+ : sum)
    for (std::int32_t s = c * chunk; s < end; ++s) sum += sizes[s];
    sums[c] = sum;
  }

#pragma acc parallel loop gang vector deviceptr(sizes, starts, sums)
  for (std::int32_t c = 0; c < chunks; ++c) {
    std::int32_t start = 0;
    for (std::int32_t earlier = 0; earlier < c; ++earlier) start += sums[earlier];
    for (std::int32_t s = c * chunk; s < smaller((c + 1) * chunk, size); ++s) {
      starts[s] = start;
      start += sizes[s];
    }
  }
}

void place_atoms(Tables tables) {
#pragma acc parallel loop gang worker vector copyin(tables)
  for (std::int32_t i = 0; i < tables.atoms; ++i) {
    const tiling::Location location = tables.locate(i);
    if (location.layer >= 0) {
      std::int32_t rank = 0;
#pragma acc atomic capture
      rank = --tables.sizes[location.layer];
      tables.sorted[tables.starts[location.layer] + rank] = location.atom;
    }
  }
}

void prepare_tasks(Tables tables) {
#pragma acc parallel loop gang worker vector copyin(tables)
  for (std::int64_t t = 0; t < tables.task_count; ++t) tables.prepare(t);
}

GOFR_HD void increment(std::uint32_t* histogram, std::int32_t bin, std::int32_t bins) {
  if (bin == bins) return;
#pragma acc atomic update
  histogram[bin] += 1;
}

// GCC keeps every variable of a gang's own code in a register for the whole kernel. With these two
// inlined, a multiprocessor holds only eight gangs.

#pragma acc routine seq
[[gnu::noinline]] tiling::Stretch stretch_of(const tiling::ReadyTask& task, std::int32_t index) {
  return task.stretch(index);
}

/// The candidate comes in pieces, since a structure would be passed in the stack frame.
#pragma acc routine seq
[[gnu::noinline]] std::int32_t settle(const Tables& tables, const tiling::ReadyTask& task,
                                      const tiling::LocalAtom& atom, float x, float y, float z,
                                      std::int32_t source) {
  return tables.settle(task, tiling::unsure_pair(atom, {{x, y, z}, source}));
}

/// The exact root has a branch, which keeps GCC from overlapping pairs. Its host and device
/// compilers each drop the other's half of this function.
GOFR_HD float quick_root(float square) {
#if __has_builtin(__builtin_acc_on_device)
  if (__builtin_acc_on_device(acc_device_nvidia) != 0) {
    asm("sqrt.approx.ftz.f32 %0, %0;" : "+r"(square));
    return square;
  }
#endif
  return std::sqrt(square);
}

/// The pair loop: a candidate against the first `atoms` of the task's tile.
GOFR_HD void meet(const Tables& tables, const tiling::ReadyTask& task, int atoms,
                  tiling::LocalAtom candidate, std::uint32_t* histogram) {
  const tiling::LocalAtom* tile = tables.locals + task.tile.first;
  const tiling::Ruler ruler = task.ruler;
  const std::int32_t bins = tables.plan.bins.count;
  tiling::UnsureFlags unsure;
  // No load can move above an atomic, so the loop reads an atom ahead.
  Vec3f ahead = tile[0].position;
  for (int i = 0; i < atoms; ++i) {
    const Vec3f apart = candidate.position - ahead;
    ahead = tile[i + 1].position;
    const tiling::Reading reading = ruler.read(quick_root(tiling::squared(apart)));
    unsure.note(0, reading);
    increment(histogram, reading.bin, bins);
  }
  while (unsure.any()) {
    const tiling::LocalAtom& atom = tile[unsure.take(atoms).atom];
    const auto [x, y, z] = candidate.position;
    increment(histogram, settle(tables, task, atom, x, y, z, candidate.source), bins);
  }
}

/// A gang takes a task and goes through its halo; the vector lanes take the candidates.
void count_tasks(Tables tables, int tasks, std::uint32_t* histograms, int copies) {
  constexpr int lanes = 32;
#pragma acc parallel loop gang num_gangs(tasks) vector_length(lanes) copyin(tables) \
    deviceptr(histograms)
  for (int t = 0; t < tasks; ++t) {
    const tiling::ReadyTask& task = tables.tasks[t];
    std::uint32_t* histogram = histograms + t % copies * tables.plan.bins.count;
    const int own_atoms = task.counts_own_pairs() ? task.tile.size : 0;
#pragma acc loop vector
    for (int j = 0; j < own_atoms; ++j) {
      meet(tables, task, j, tables.locals[task.tile.first + j], histogram);
    }
    for (std::int32_t s = 0; s < task.stretches; ++s) {
      const tiling::Stretch stretch = stretch_of(task, s);
      for (std::int32_t r = 0; r < stretch.runs; ++r) {
        const tiling::Run run = task.search.run(stretch, r, tables.starts);
        // One candidate for each lane: the end of a vector loop is what brings them back in step.
        for (std::int32_t first = run.first; first < run.last; first += lanes) {
          const std::int32_t last = smaller(first + lanes, run.last);
#pragma acc loop vector
          for (std::int32_t j = first; j < last; ++j) {
            const tiling::LocalAtom candidate = task.sieve.local(tables.sorted[j], run.shift);
            if (task.sieve.reaches(candidate))
              meet(tables, task, task.tile.size, candidate, histogram);
          }
        }
      }
    }
  }
}

void clear(std::uint32_t* histograms, std::int32_t size) {
#pragma acc parallel loop gang worker vector deviceptr(histograms)
  for (std::int32_t i = 0; i < size; ++i) histograms[i] = 0;
}

void add_up(const std::uint32_t* histograms, int copies, std::int32_t bins, std::uint64_t* counts) {
#pragma acc parallel loop gang deviceptr(histograms, counts)
  for (std::int32_t bin = 0; bin < bins; ++bin) {
    std::uint64_t sum = 0;
#pragma acc loop vector reduction(+ : sum)
    for (int copy = 0; copy < copies; ++copy) sum += histograms[copy * bins + bin];
    counts[bin] += sum;
  }
}

class Tuned final : public tiling::TunedBackend<Device> {
 public:
  explicit Tuned(const Device& device)
      : TunedBackend(device, device.is_host ? 1 : 30'000, device.is_host ? 1e8 : 6e10) {}

 private:
  void sort(const Tables& tables) override {
    size_layers(tables);
    scan_layers(tables.sizes, tables.starts, tables.layers + 1, chunk_sums_);
    place_atoms(tables);
  }

  void sweep(const Tables& all, std::uint64_t* counts) override {
    Tables tables = all;
    const std::int32_t bins = tables.plan.bins.count;
    // Together they stay in a GPU's L2 cache, where its atomics are done.
    const int copies = device_.is_host ? 1 : clamped((1 << 22) / bins, 1, 1024);
    std::uint32_t* histograms = histograms_.reserve(copies * bins);
    const auto most =
        smaller<std::int64_t>(std::int64_t{copies} * all.tasks_per_histogram, 1 << 20);
    prepare_tasks(tables);
    for (std::int64_t left = tables.task_count; left > 0;) {
      const auto tasks = static_cast<int>(smaller(most, left));
      clear(histograms, copies * bins);
      count_tasks(tables, tasks, histograms, copies);
      add_up(histograms, copies, bins, counts);
      tables.tasks += tasks;
      left -= tasks;
    }
  }

  tiling::Buffer<std::int32_t, Device> chunk_sums_{"the scan", device_};
  tiling::Buffer<std::uint32_t, Device> histograms_{"the histograms", device_};
};

}  // namespace

std::unique_ptr<Backend> make_tuned(const Device& device) {
  return std::make_unique<Tuned>(device);
}

}  // namespace gofr::backends::openacc
